"""Refuse a call that erases or merges if a part of it would be ignored.

CompreFace ignores what it does not know, and its clients rely on that elsewhere. Here it would make
`DELETE /faces?subjects=Ada` erase everyone's faces, and `?subject=Tom&Jerry` those of Tom.
"""

from fastapi import Depends, Request

from facespan.errors import Invalid

EMPTY_BODIES = (b"", b"{}", b"null")  # As HTTP libraries send them by themselves.


async def _refuse_the_unknown(request: Request) -> None:
    route = request.scope["route"]
    unused = [parameter.alias for parameter in route.dependant.query_params]
    for name, _ in request.query_params.multi_items():
        if name not in unused:
            raise Invalid(
                f"The parameter {name!r:.80} is unknown or repeated. Nothing was changed."
            )
        unused.remove(name)
    if route.body_field is None and (await request.body()).strip() not in EMPTY_BODIES:
        raise Invalid("This call takes no body. Nothing was changed.")


DESTRUCTIVE = [Depends(_refuse_the_unknown)]
"""For a route's `dependencies`."""
