"""The API reference at /docs: Swagger UI, served from the files of an installed package."""

import base64
import hashlib
from importlib.resources import files

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, HTMLResponse

# The document lists JSON first, for generated clients. A person would rather choose files.
SCRIPT = """
const FORM = "multipart/form-data";
fetch("openapi.json").then((answer) => answer.json()).then((spec) => {
  for (const { requestBody: body } of Object.values(spec.paths).flatMap(Object.values)) {
    if (body?.content[FORM]) body.content = { [FORM]: body.content[FORM], ...body.content };
  }
  SwaggerUIBundle({
    spec, dom_id: "#reference", deepLinking: true, tryItOutEnabled: true, validatorUrl: null,
  });
});
"""
SCRIPT_HASH = base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()
PAGE = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Facespan API</title>
<link rel="icon" href="console/icon.svg">
<link rel="stylesheet" href="docs/swagger-ui.css">
<main id="reference"></main>
<script src="docs/swagger-ui-bundle.js"></script>
<script>{SCRIPT}</script>
</html>
"""
# The browser enforces that the page contacts no other host.
POLICY = (
    "default-src 'none'",
    f"script-src 'self' 'sha256-{SCRIPT_HASH}'",
    "style-src 'self' 'unsafe-inline'",
    "connect-src 'self'",
    "img-src 'self' blob: data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)

router = APIRouter(include_in_schema=False)


@router.get("/docs")
async def open_reference() -> Response:
    return HTMLResponse(PAGE, headers={"content-security-policy": "; ".join(POLICY)})


@router.get("/docs/swagger-ui-bundle.js")
async def read_script() -> Response:
    return _packaged("swagger-ui-bundle.js", "text/javascript")


@router.get("/docs/swagger-ui.css")
async def read_style_sheet() -> Response:
    return _packaged("swagger-ui.css", "text/css")


def _packaged(name: str, media_type: str) -> Response:
    return FileResponse(str(files("fastapi_offline") / "static" / name), media_type=media_type)
