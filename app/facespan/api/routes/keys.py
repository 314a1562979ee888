"""Keys and the audit trail."""

from typing import Annotated

from fastapi import Path, Query

from facespan.api import routing
from facespan.api.routing import CallerDep, ServiceDep, needs
from facespan.schemas.base import Name
from facespan.schemas.keys import AuditOptions, AuditPage, Identity, KeyList, KeyRequest, NewKey
from facespan.service import access
from facespan.service.erasure.overdue import repeat_lost

OPERATOR = needs("admin", whole_server=True)

router = routing.router("keys")


@router.get("/v1/whoami", openapi_extra=needs("any"))
async def read_own_key(caller: CallerDep) -> Identity:
    """The name, scopes and galleries of the key that made this request."""
    return access.identity(caller)


@router.post("/v1/keys", status_code=201, openapi_extra=OPERATOR)
def create_key(service: ServiceDep, caller: CallerDep, request: KeyRequest) -> NewKey:
    """Make a key. Its secret is in this answer, and nowhere else."""
    return access.create_key(service, caller, request)


@router.get("/v1/keys", openapi_extra=OPERATOR)
def list_keys(service: ServiceDep) -> KeyList:
    """All keys but the admin key of the settings, without their secrets."""
    repeat_lost(service)
    return access.list_keys(service)


@router.delete("/v1/keys/{id}", status_code=204, openapi_extra=OPERATOR)
def revoke_key(
    service: ServiceDep,
    caller: CallerDep,
    key_id: Annotated[Name, Path(alias="id")],
) -> None:
    """Revoke a key, at once and on all replicas."""
    access.revoke_key(service, caller, key_id)


@router.get("/v1/audit", openapi_extra=OPERATOR)
def read_audit_trail(service: ServiceDep, options: Annotated[AuditOptions, Query()]) -> AuditPage:
    """Which key enrolled, changed, exported and erased what, and when."""
    return access.audit_trail(service, options)
