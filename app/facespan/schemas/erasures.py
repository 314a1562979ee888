"""The receipt of an erasure."""

from datetime import datetime

from facespan.schemas.base import Model

RECEIPT_HEADER = "Erasure-Receipt"


class Receipt(Model):
    receipt: str
    erased_at: datetime
    subjects: int
    samples: int
    visits: int
    in_force: bool
    """Imports and restored databases obey it. False once an admin has brought any of it back."""
    copies: int
    """How many subjects on this server hold some of it now, such as a copy in another gallery."""
