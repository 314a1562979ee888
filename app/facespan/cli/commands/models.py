"""facespan models"""

import typer

from facespan.cli.output import say
from facespan.models.cards import default_card
from facespan.models.files import DETECTOR, LIVENESS, ModelFiles
from facespan.settings import Settings

app = typer.Typer()


@app.command()
def download() -> None:
    """Fetch and check the face models, for a server on this machine.

    They go to the folder FACESPAN_MODELS, or else to Hugging Face's cache.
    """
    files = ModelFiles(Settings().models)
    for file in (DETECTOR, default_card().file, LIVENESS):
        say(f"Ready: {files.download(file)}")
