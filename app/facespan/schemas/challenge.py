"""What a capture session asks of a person, and why its frames can fail."""

from typing import Literal

Step = Literal["front", "left", "right"]
"""The person's own left and right."""
Hint = Literal[
    "no_face",
    "several_faces",
    "too_dark",
    "too_far",
    "too_close",
    "off_centre",
    "face_camera",
    "turn_further",
    "other_way",
    "slower",
]
Failure = Literal["too_slow", "several_people", "not_continuous", "not_live", "replayed"]
