"""The web console and the API reference: static files, which need no key."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

import facespan

FILES = StaticFiles(directory=Path(facespan.__file__).with_name("console"), check_dir=False)
POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' blob: data:",  # The user's own files, and pictures inside JSON answers.
    "media-src blob:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # The browser then refuses to parse a string as HTML.
)
HEADERS = {
    "content-security-policy": "; ".join(POLICY),
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # Modules of two versions must not meet after an upgrade.
}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def open_console(request: Request) -> Response:
    return await read_file(request, "index.html")


@router.get("/docs")
async def open_reference(request: Request) -> Response:
    return await read_file(request, "reference.html")


@router.get("/console/{path:path}")
async def read_file(request: Request, path: str) -> Response:
    response = await FILES.get_response(path, request.scope)
    response.headers.update(HEADERS)
    return response
