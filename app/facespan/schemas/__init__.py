"""The requests and answers of the API, shared by the server and the client."""

for_server = True
"""Whether models are prepared for FastAPI as they are defined: their fields' docstrings are read
from the source, and the validators of requests are built. A command that only calls a server turns
this off before it imports a model, which saves a fifth of its time."""
