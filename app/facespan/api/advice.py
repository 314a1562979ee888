"""What a caller of the HTTP API can do about a problem, by the problem's cause."""

from facespan.errors import FacespanError

ADVICE = {
    "key_missing": "Send it in the header `Authorization: Bearer KEY`.",
    "key_not_found": "GET /v1/keys lists the keys.",
    "scope_missing": "GET /v1/whoami shows what this key may do.",
    "gallery_forbidden": "GET /v1/whoami shows which ones.",
    "path_not_found": "/docs lists the paths.",
    "gallery_not_found": "Create it with PUT /v1/galleries/{gallery}.",
    "mapper_not_found": "GET /v1/mappers lists the mappers.",
    "unknown_model": "GET /v1/models lists the models.",
    "set_invalid": "Send files as multipart/form-data, or JSON with `images` or `vectors`.",
    "vectors_only": 'Send JSON: {"vectors": [[...], ...]}.',
    "mixed_people": (
        "Send each person separately, or use identify-all. To enroll the set as it is, "
        "send force=true."
    ),
    "ambiguous_face": (
        "To identify everyone, use identify-all. To enroll one face, send "
        "face=INDEX:X,Y,WIDTH,HEIGHT."
    ),
    "other_person": "To enroll it anyway, send force=true.",
    "subject_exists": "To join the two, POST to the subject's /merge.",
    "different_people": 'To do it anyway, send "force": true.',
    "last_sample": "Merge the subject into another, or DELETE the subject.",
    "needs_rebuild": "POST /v1/galleries/{gallery}/rebuild changes the model.",
    "import_conflict": "Send on_conflict=skip or on_conflict=replace.",
    "export_cut_off": "To finish, import the whole file with on_conflict=skip.",
    "not_ndjson": "With curl: --data-binary @FILE",
    "faces_missing": "PUT the gallery with keep_faces, and enroll the same photos again.",
    "rebuild_running": "GET /v1/galleries/{gallery}/rebuild shows it, and DELETE cancels it.",
    "mapper_not_ready": "GET /v1/mappers/{mapper} shows its progress.",
    "images_only": "Send files as multipart/form-data, or JSON with `images`.",
    "cannot_group_faces": "Send each person's set to identify.",
    "suspended": "Resume that subject or, if this is someone else, repeat the call with `force`.",
    "not_live": "To enroll it anyway, send force=true.",
    "ends_suspension": "Enroll another photo of them first, or send force=true.",
    "visit_is_spoof": "To enroll it anyway, send force=true.",
    "locked": "DELETE /v1/galleries/{gallery}/subjects/{subject}/lock lifts that.",
    "slowed": "`retry_after` says for how many seconds.",
    "archive": "POST /v1/galleries/{gallery}/search searches it.",
    "visit_unnamed": "Send subject=NAME.",
}


def with_advice(error: FacespanError) -> str:
    place = f"Input {error.extra['input']}: " if "input" in error.extra else ""
    return f"{place}{error.detail} {ADVICE.get(error.cause or '', '')}".rstrip()
