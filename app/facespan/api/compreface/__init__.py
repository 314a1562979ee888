"""CompreFace's REST API (version 1.2), as a translation onto the same use cases."""

from facespan.api.compreface import embeddings, faces, matching, subjects

ROUTERS = (subjects.router, faces.router, matching.router, embeddings.router)
