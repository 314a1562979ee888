"""facespan models"""

import typer

from facespan.cli.output import say
from facespan.settings import Settings
from facespan.vision.models import ModelFiles

app = typer.Typer()


@app.command()
def download() -> None:
    """Fetch and check the face models, for a server on this machine.

    They go to the folder FACESPAN_MODELS, or else to Hugging Face's cache.
    """
    say(*(f"Ready: {path}" for path in ModelFiles(Settings().models).download()))
