import os
import signal
import socket
from importlib.metadata import version

import pytest
import typer

from facespan.cli.main import COMMANDS, build
from testkit.shell import Shell, write_person


def test_help_lists_every_command_and_imports_none_of_them(tmp_path):
    facespan = Shell(tmp_path)
    facespan.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = facespan("--help")
    assert all(f"\n  {name} " in result.stdout for name in COMMANDS)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"pydantic", "httpx", "numpy", "rich"}


def test_every_command_and_option_has_help():
    waiting = list(typer.main.get_command(build(COMMANDS)).commands.values())
    for command in waiting:
        waiting.extend(getattr(command, "commands", {}).values())
        assert command.help, command.name
        assert all(each.help for each in command.params), command.name


def test_version(tmp_path):
    assert Shell(tmp_path)("--version").stdout == f"facespan {version('facespan')}\n"


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["identify", "missing.jpg"], 2, "missing.jpg: No such file"),
        (["enroll", ""], 2, "A path is empty"),
        (["identify", "notes.txt", "-g", "missing"], 5, "`facespan gallery create`"),
        (["identify", "notes.txt", "--top-k", 0], 2, "Error: --top-k: "),
        (["features", "notes.txt", "--crop", "aligned"], 2, "notes.txt: The file is not an image"),
        (["compare", "notes.txt", "notes.txt", "--rank", "high"], 2, "auto, full or a number"),
        (["export", "missing/backup"], 2, "a folder that you can write to"),
    ],
)
def test_a_mistake_gets_a_message_and_a_code(facespan, tmp_path, words, code, message):
    (tmp_path / "notes.txt").write_text("no image")
    result = facespan(*words, code=code)
    assert message in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("settings", "words", "code", "message"),
    [
        ({}, ["gallery", "list"], 3, "Start one with `facespan serve`"),
        ({"url": "localhost", "key": "k"}, ["gallery", "list"], 2, "FACESPAN_URL"),
        ({"workers": "many"}, ["serve", "--port", 0], 2, "FACESPAN_WORKERS"),
        ({"max_files": -1}, ["demo"], 2, "FACESPAN_MAX_FILES"),
        ({"models": "empty"}, ["models", "download"], 3, "could not be downloaded"),
    ],
)
def test_bad_surroundings_get_a_message_and_a_code(tmp_path, settings, words, code, message):
    assert message in Shell(tmp_path, **settings)(*words, code=code).stderr


def test_models_that_are_there_are_only_checked(tmp_path, models):
    assert Shell(tmp_path, models=models)("models", "download").stdout.count("Ready") == 3


@pytest.mark.parametrize("words", [["subject", "list", "--json"], ["export", "-"]])
def test_a_closed_pipe_ends_it_quietly(facespan, gallery, words):
    facespan.env.pop("PYTHONUNBUFFERED", None)
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert not facespan(*words, "-g", gallery.name, stdout=pipe, code=141).stderr


def test_ctrl_c_ends_it_quietly_while_it_waits(tmp_path):
    write_person(tmp_path / "a", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        facespan = Shell(tmp_path, url=f"http://127.0.0.1:{silent.getsockname()[1]}", key="k")
        with facespan.start("identify", "a") as process, silent.accept()[0] as connection:
            connection.recv(1)
            process.send_signal(signal.SIGINT)
            assert process.communicate() == ("", "")
    assert process.returncode == 130
