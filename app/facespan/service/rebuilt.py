"""Carry a request across the moment at which a rebuild switches its gallery to another model."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from facespan.errors import Conflict
from facespan.store.galleries import REBUILT

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def retry_after_rebuild(use_case: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """For a use case that reads its gallery by name, and so gets the new model the second time."""

    @wraps(use_case)
    def run(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            return use_case(*args, **kwargs)
        except Conflict as error:
            if error.cause != REBUILT:
                raise
        return use_case(*args, **kwargs)

    return run
