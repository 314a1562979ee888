"""The web console and the capture page: static files, which need no key."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

import facespan

CONSOLE, CAPTURE = (
    StaticFiles(directory=Path(facespan.__file__).with_name(folder), check_dir=False)
    for folder in ("console", "capture")
)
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
# Python would ask the system, and Windows can map .js to text/plain, which browsers refuse to run.
CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "content-security-policy": "; ".join(POLICY),
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # An upgrade must not mix modules of two versions.
}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def open_console(request: Request) -> Response:
    return await _file(CONSOLE, "index.html", request)


@router.get("/console/{path:path}")
async def read_console_file(request: Request, path: str) -> Response:
    return await _file(CONSOLE, path, request)


@router.get("/capture")
async def open_capture(request: Request) -> Response:
    return await _file(CAPTURE, "index.html", request)


@router.get("/capture/{path:path}")
async def read_capture_file(request: Request, path: str) -> Response:
    response = await _file(CAPTURE, path, request)
    response.headers["access-control-allow-origin"] = "*"  # Any page may load the component.
    return response


async def _file(folder: StaticFiles, path: str, request: Request) -> Response:
    response = await folder.get_response(path, request.scope)
    response.headers.update(HEADERS)
    response.headers["content-type"] = CONTENT_TYPES.get(Path(path).suffix, "text/plain")
    return response
