"""Encryption at rest."""

from facespan.api import routing
from facespan.api.routing import CallerDep, ServiceDep, needs
from facespan.errors import Conflict
from facespan.schemas.encryption import EncryptionInfo
from facespan.service import encryption

router = routing.router("operations")


@router.post(
    "/v1/encryption", status_code=202, openapi_extra=needs("admin", Conflict, whole_server=True)
)
def start_encryption(service: ServiceDep, caller: CallerDep) -> EncryptionInfo:
    """Start bringing all that is stored under the server's first key, and then poll this path."""
    return encryption.start(service, caller)


@router.get("/v1/encryption", openapi_extra=needs("admin", whole_server=True))
def read_encryption(service: ServiceDep) -> EncryptionInfo:
    """Which keys the database needs, whether it holds plain text, and the latest conversion."""
    return encryption.describe(service)
