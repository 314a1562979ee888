"""Visits: one person's continuous appearance before one camera."""

from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, Field, model_validator

from facespan.schemas.base import Model, Name, Rate, Strict
from facespan.schemas.liveness import Liveness, Verdict
from facespan.schemas.matching import Cause, Decision
from facespan.schemas.sets import FaceOptions, InputReport
from facespan.schemas.subjects import Enrollment

MAX_VISIT_IDS = 1000  # In one call.

VisitId = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{8,64}$", examples=["5d41402abc4b2a76"])]
Revision = Annotated[int, Field(ge=0, le=2**53)]
_NUMBER = r"-?[0-9]{1,5}(\.[0-9]{1,17})?"
PhotoOrigin = Annotated[str, Field(pattern=f"^({_NUMBER},){{2}}{_NUMBER}$")]
LocatedFace = Annotated[str, Field(pattern=f"^({_NUMBER},){{13}}{_NUMBER}$")]
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]


class VisitOptions(FaceOptions):
    camera: Name = Field(examples=["front door"])
    id: VisitId | None = None
    """Your own id for the visit. Posting it again does not record a second visit."""
    ongoing: bool = False
    """The person is still in view, and a better set will follow under the same id."""
    started_at: Moment | None = None
    """`ended_at` by default."""
    ended_at: Moment | None = None
    """When the person was last seen. The time of the request by default."""
    located: list[LocatedFace] = Field(default_factory=list, max_length=64)
    """For each photo, the face that a tracker has found: the x, y, width and height of its box,
    then x and y of the eyes, the nose and the corners of the mouth. No search is then made."""
    origins: list[PhotoOrigin] = Field(default_factory=list, max_length=64)
    """For each photo with a located face: the x and y of its corner in the camera's frame,
    and how many of the frame's pixels one of its own spans. They show how far the face has moved,
    and can only lower the liveness verdict."""
    false_match_rate: Rate | None = None
    """The chance that a stranger's visit is ever named, however often it is improved. A rate above
    the gallery's needs the scope `enroll`."""
    liveness: bool = False
    """Name nobody when liveness is `unsure` either. A `spoof` is never named."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.started_at and self.ended_at and self.ended_at < self.started_at:
            raise ValueError("ended_at cannot be before started_at")
        return self


class VisitCandidate(Model):
    subject: str
    angle: float
    false_match_chance: float | None


class Visit(Model):
    id: str
    camera: str
    subject: str | None
    """Null unless the decision is `match`."""
    decision: Decision
    reason: str | None
    """Why there is no match, in words."""
    cause: Cause | None = None
    """Why there is no match, for programs. Null if a user removed the name."""
    resembles: str | None = None
    """With the cause `suspended` or `not_live`, the subject whose face it is."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    """Today's metadata of the named subject, or of the suspended one."""
    named_by_user: bool
    """Whether a user set or removed the name. Later sets then leave it as it is."""
    visitor: str
    """Unknown visits that show one person have the same value, which stays once they are named."""
    liveness: Liveness
    candidates: list[VisitCandidate]
    started_at: datetime
    ended_at: datetime
    """When the person was last seen."""
    ongoing: bool
    has_face: bool
    """False if the set was vectors, and once its faces have expired."""
    revision: int
    """Grows with every change to a visit of the gallery. It is the id of the event."""


class PostedVisit(Visit):
    inputs: list[InputReport]
    """Empty if the visit had ended already, since it is then left as it is."""


class VisitFilter(Strict):
    id: list[VisitId] = Field(default_factory=list, max_length=MAX_VISIT_IDS)
    """Only these visits. Repeat it for each."""
    camera: Name | None = None
    subject: Name | None = None
    resembling: bool = False
    """With `subject`, also the visits that have it as `resembles`: those of a suspended subject,
    and prints."""
    decision: Decision | None = None
    liveness: Verdict | None = None
    visitor: VisitId | None = None
    since: Moment | None = None
    """Visits that started at this time or later."""
    until: Moment | None = None
    """Visits that started before this time."""


class VisitPageOptions(VisitFilter):
    after: Annotated[str, Field(pattern=r"^-?[0-9]{1,18}_[0-9]{1,18}$")] | None = None
    """The last page's `next`."""
    limit: int = Field(100, ge=1, le=1000)


class VisitEventOptions(VisitFilter):
    after: Revision | None = None
    """The `revision` to continue from. By default the stream starts with the next change."""


class VisitPage(Model):
    visits: list[Visit]
    """The latest to start comes first."""
    next: str | None
    revision: int
    """The event stream continues from here with no gap."""
    visitors: dict[str, int] = Field(default_factory=dict)
    """For each unknown `visitor` on this page, how many of their visits are stored."""
    kept_since: datetime
    """Retention may have erased visits that started before this time."""


class CameraList(Model):
    cameras: list[str]
    """The cameras that have visits."""


class NamingOptions(Strict):
    linked: bool = True
    """Also change the same visitor's other visits. If false, or if a user has given one of those
    its name, this visit is unlinked from them."""
    withdraw: bool = False
    """Also correct the visits that would be listed in `taught_by`."""
    force: bool = False
    """Go ahead although the face is a suspended subject's or, when enrolling, seems to be another
    person's or a print."""
    revision: Revision | None = None
    """The visit's `revision` as you saw it. If the visit has changed since and a user has set its
    name, the call is refused."""


class VisitChange(NamingOptions):
    subject: Name | None = Field(examples=["Ada"])
    """An enrolled subject, or null to remove the name."""


class VisitEnrollOptions(NamingOptions):
    subject: Name | None = Field(None, examples=["Ada"])
    """A new or an enrolled subject. The visit's own by default."""
    name_visits: bool = False
    """Also name the person's unknown visits that are not linked to this one. It needs the scope
    `match`."""


class VisitEraseOptions(Strict):
    force: bool = False
    """Erase it although it taught a suspended subject all of its samples."""


class VisitErasure(VisitEraseOptions):
    visits: list[VisitId] = Field(
        min_length=1, max_length=MAX_VISIT_IDS, examples=[["5d41402abc4b2a76"]]
    )
    """Those that do not exist are passed over."""


class VisitNaming(Model):
    visit: Visit
    visits_changed: int
    """This visit, those linked to it, and those that were decided again with another result."""
    samples_withdrawn: int = 0
    """What these visits had taught their old subject. That subject stays, even if it is empty."""
    emptied: list[str] = Field(default_factory=list)
    """The subjects that have no samples left. They match nobody, even if they are suspended."""
    still_recognised_as: list[str] = Field(default_factory=list)
    """After a correction, other subjects that this face still matches."""
    taught_by: list[str] = Field(default_factory=list)
    """The other visits from which those subjects learned this face. To take that back too, send
    the same request with `withdraw`."""


class VisitEnrollment(VisitNaming):
    enrollment: Enrollment
