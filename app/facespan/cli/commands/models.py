"""facespan models"""

import typer

from facespan.cli.output import say
from facespan.models.files import ModelFiles
from facespan.settings import Settings

app = typer.Typer()


@app.command()
def download() -> None:
    """Fetch and check the face models, for a server on this machine.

    They go to the folder FACESPAN_MODELS, or else to Hugging Face's cache.
    """
    say(*(f"Ready: {path}" for path in ModelFiles(Settings().models).download()))
