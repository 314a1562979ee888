"""How a command ends when it cannot do its job: one message, and an exit code."""

import os
import signal
import sys
from enum import IntEnum
from typing import Any

import typer
from typer.core import TyperGroup

from facespan import errors
from facespan.cli.advice import describe
from facespan.cli.output import count, note


class Code(IntEnum):
    NO = 1
    """The command worked, and its answer is no."""
    BAD_INPUT = 2
    UNAVAILABLE = 3
    KEY_REFUSED = 4
    NOT_FOUND_OR_CONFLICT = 5
    INTERRUPTED = 130  # As a shell reports SIGINT and SIGPIPE.
    CLOSED_PIPE = 141


MAX_INPUTS_SHOWN = 20


class ReportingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> None:
        _clean_up_on_signals()
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _drop_output()
            raise typer.Exit(Code.CLOSED_PIPE) from None
        except errors.FacespanError as error:
            _report(error)
            raise typer.Exit(_code(error)) from None
        except OSError as error:
            _drop_output()
            note(f"Error: {describe_os_error(error)}")
            raise typer.Exit(Code.BAD_INPUT) from None
        except ValueError as error:
            if not (causes := _bad_settings(error)):
                raise
            note(*causes)
            raise typer.Exit(Code.BAD_INPUT) from None


def describe_os_error(error: OSError) -> str:
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}."


def _clean_up_on_signals() -> None:
    """Temporary files, galleries and servers should go as they do on Ctrl-C."""
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, lambda number, _: sys.exit(128 + number))


def _drop_output() -> None:
    """What could not be written is still buffered, and Python would try again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report(error: errors.FacespanError) -> None:
    inputs = [each for each in error.extra.get("inputs", []) if each["detail"]]
    is_all_in_list = inputs and isinstance(error, errors.NothingUsable)
    where = f"{name}: " if (name := error.extra.get("input_name")) else ""
    note(f"Error: {where}{describe(error, 'No file could be used.' if is_all_in_list else None)}")
    note(*(f"  {each['name']}: {each['detail']}" for each in inputs[:MAX_INPUTS_SHOWN]))
    if imported := error.extra.get("imported"):
        note(f"Imported before the error, and kept: {count(imported, 'subject')}.")


def _code(error: errors.FacespanError) -> Code:
    if error.status >= 500:
        return Code.UNAVAILABLE
    if isinstance(error, errors.Unauthorized | errors.Forbidden):
        return Code.KEY_REFUSED
    if isinstance(error, errors.NotFound | errors.Conflict | errors.TooManyFailures):
        return Code.NOT_FOUND_OR_CONFLICT
    return Code.BAD_INPUT


def _bad_settings(error: ValueError) -> list[str]:
    """By the variables' names, and without their values, which may be secret."""
    from pydantic import ValidationError

    if not isinstance(error, ValidationError) or error.title != "Settings":
        return []
    return [
        f"Error: FACESPAN_{str(cause['loc'][0]).upper()}: {cause['msg']}."
        for cause in error.errors()
    ]
