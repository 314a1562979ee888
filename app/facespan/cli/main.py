"""The facespan command."""

import typer

app = typer.Typer(no_args_is_help=True)


@app.callback()
def facespan() -> None:
    """Recognise a person from a set of images."""


@app.command()
def serve(host: str = "127.0.0.1", port: int = 8000) -> None:
    """Run the server."""
    from facespan.api import server
    from facespan.settings import Settings

    server.serve(Settings(), host, port, lambda url, _key: print(f"Serving on {url}", flush=True))


def main() -> None:
    app()
