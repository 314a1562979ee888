"""The server's advice speaks of paths and parameters. Here they are commands and options."""

import re

OPTIONS = "false_match_rate|max_angle|top_k|enroll_size|probe_size|on_conflict"
REWORDINGS = (
    (r"\bquery(: |\.)", ""),
    (r"PUT /v1/galleries/.*\.$", "`facespan gallery create`, or see `facespan gallery list`."),
    (r"GET /v1/keys", "`facespan keys list`"),
    (r"GET /v1/mappers", "`facespan mapper list`"),
    (r"\bforce=true", "--force"),
    (r"`(labels|dimension)`", r"--\1"),
    (r"\b(crop|on_conflict)=", r"--\1 "),
)


def in_cli_words(message: str) -> str:
    for pattern, replacement in REWORDINGS:
        message = re.sub(pattern, replacement, message)
    return re.sub(rf"(?:--)?\b({OPTIONS})\b", lambda m: "--" + m[1].replace("_", "-"), message)
