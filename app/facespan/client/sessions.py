"""The backend's calls on one gallery's capture sessions."""

from facespan.client.transport import Transport, checked, segment
from facespan.schemas.sessions import Lock, NewSession, Purpose, SessionInfo


class Sessions:
    def __init__(self, transport: Transport, gallery_path: str) -> None:
        self._api = transport
        self._gallery = gallery_path

    def open(self, subject: str, purpose: Purpose = "verify") -> NewSession:
        """Keep its `id`, and give the browser its `url` or `token`.

        It raises `TooManyFailures` while the subject has to wait or is locked.
        """
        request = {"subject": checked(subject), "purpose": purpose}
        return self._api.ask(NewSession, "POST", f"{self._gallery}/sessions", json=request)

    def get(self, session_id: str) -> SessionInfo:
        return self._api.ask(SessionInfo, "GET", f"{self._gallery}/sessions/{segment(session_id)}")

    def lock(self, subject: str) -> Lock:
        """Read whether the subject's sessions are locked."""
        return self._api.ask(Lock, "GET", self._lock_path(subject))

    def unlock(self, subject: str) -> None:
        """Forget the subject's failed sessions, which ends a lock or a wait."""
        self._api.send("DELETE", self._lock_path(subject))

    def _lock_path(self, subject: str) -> str:
        return f"{self._gallery}/subjects/{segment(subject)}/lock"
