"""Every error that the API can answer with. The client raises the same classes."""

from typing import Any, ClassVar, Self


class FacespanError(Exception):
    """The server failed.

    `detail` gives the rule, the value seen and any remedy that is the same in every interface, and
    never image or vector content. `extra` becomes further members of the problem+json answer. One
    of them may be `cause`, a stable code finer than `code`, by which each interface picks advice.
    """

    status: ClassVar[int] = 500
    code: ClassVar[str] = "internal_error"

    def __init__(self, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.extra = extra

    @property
    def cause(self) -> str | None:
        return self.extra.get("cause")


class BadRequest(FacespanError):
    """The request could not be parsed."""

    status, code = 400, "bad_request"


class Unauthorized(FacespanError):
    """The key is missing, wrong, revoked or expired."""

    status, code = 401, "unauthorized"


class Forbidden(FacespanError):
    """The key does not allow this."""

    status, code = 403, "forbidden"


class NotFound(FacespanError):
    """The resource was not found."""

    status, code = 404, "not_found"


class MethodNotAllowed(FacespanError):
    """The path does not take this method."""

    status, code = 405, "method_not_allowed"


class Conflict(FacespanError):
    """The request conflicts with what is stored."""

    status, code = 409, "conflict"


class SpaceChanged(Conflict):
    """The gallery was made with other models or preprocessing."""

    code = "space_changed"


class PreconditionFailed(FacespanError):
    """What the request expected to find has changed."""

    status, code = 412, "precondition_failed"


class TooLarge(FacespanError):
    """The input passes a limit."""

    status, code = 413, "too_large"

    @classmethod
    def over(
        cls, name: str, limit: float, fact: str, remedy: str = "Send fewer", **extra: Any
    ) -> Self:
        """For a limit that an operator can raise. `name` is its field in the settings."""
        setting = f"FACESPAN_{name.upper()}"
        return cls(f"{fact} {remedy}, or raise {setting}.", setting=setting, limit=limit, **extra)


class Invalid(FacespanError):
    """The request is not valid."""

    status, code = 422, "invalid_request"


class Unreadable(Invalid):
    """A file is not an image or video that can be read."""

    code = "unreadable"


class NothingUsable(Invalid):
    """No input of the set could be used."""

    code = "nothing_usable"


class MixedPeople(Invalid):
    """The set shows several people, and none is in the majority."""

    code = "mixed_people"


class RankTooHigh(Invalid):
    """The rank passes a quarter of the dimension."""

    code = "rank_too_high"


class BadLabels(Invalid):
    """The training labels cannot be used."""

    code = "bad_labels"


class TooManyFailures(FacespanError):
    """The subject's sessions have failed too often in a row."""

    status, code = 429, "too_many_failures"


class Unavailable(FacespanError):
    """The server cannot do this now."""

    status, code = 503, "unavailable"


class ModelsUnavailable(Unavailable):
    """The face models are missing."""

    code = "models_unavailable"


class DatabaseUnavailable(Unavailable):
    """The database cannot be reached."""

    code = "database_unavailable"


class IndexUnavailable(Unavailable):
    """A part of the index cannot be reached."""

    code = "index_unavailable"


class Overloaded(Unavailable):
    """The work queue is full."""

    code = "overloaded"


class StorageFull(FacespanError):
    """The disk is full."""

    status, code = 507, "storage_full"


def family(base: type[FacespanError] = FacespanError) -> list[type[FacespanError]]:
    """An error class and all that descend from it, parents first."""
    return [base, *(kind for child in base.__subclasses__() for kind in family(child))]
