"""What a user of the command line can do about a problem, by the problem's cause."""

from facespan.errors import FacespanError

ADVICE = {
    "key_not_found": "`facespan keys list` shows the keys.",
    "gallery_not_found": "See `facespan gallery list`, or use `facespan gallery create`.",
    "mapper_not_found": "`facespan mapper list` shows the mappers.",
    "unknown_model": "`facespan models list` shows the models.",
    "vectors_only": "Load vectors with `facespan import`, or send them with the Python client.",
    "mixed_people": (
        "Send each person separately, or use `facespan identify-all`. To enroll the set as it is, "
        "add --force."
    ),
    "ambiguous_face": (
        "`facespan identify-all` names everyone, and `facespan enroll --face` takes one face."
    ),
    "subject_exists": "If they are the same person, use `facespan subject merge`.",
    "different_people": "To go ahead anyway, add --force.",
    "last_sample": "Use `facespan subject merge` or `facespan subject erase`.",
    "needs_rebuild": "Use `facespan gallery rebuild`.",
    "import_conflict": "Add --on-conflict skip or --on-conflict replace.",
    "export_cut_off": "To finish, import the whole file with --on-conflict skip.",
    "other_person": "To enroll it anyway, add --force.",
    "suspended": (
        "`facespan subject list --suspended` shows who is suspended. To go ahead anyway, add "
        "--force, with a key that has the scope `enroll`."
    ),
    "already_enrolled": (
        "Use the name that they are enrolled under, or a key that has the scope `enroll`."
    ),
    "locked": "`facespan session unlock` lifts that.",
    "archive": "Use `facespan search`.",
    "no_folder": "If its files are gone for good, add --drop-missing.",
    "not_live": "Take a new photo or clip of the person. To enroll it anyway, add --force.",
}


def describe(error: FacespanError, message: str | None = None) -> str:
    """The problem, in its own words unless a `message` is given, and then its remedy."""
    return f"{message or _message(error)} {ADVICE.get(error.cause or '', '')}".rstrip()


def _message(error: FacespanError) -> str:
    if fields := error.extra.get("fields"):
        return " ".join(_about_option(each["name"], each["message"]) for each in fields)
    # The `detail` of an answer ends in advice about HTTP, and its `message` does not.
    return str(error.extra.get("message", error.detail))


def _about_option(name: str, message: str) -> str:
    return f"--{name.replace('_', '-')}: {message}" if name else message
