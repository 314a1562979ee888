"""The schema. Any change here needs a migration in migrations/versions.

When SQLite rebalances a b-tree it can leave a stale copy of a row in a page, which `secure_delete`
never clears. Overflow pages do not move, and are cleared. So on SQLite the migrations put a column
of zeros, `spacer`, in front of all personal data, which pushes that data to overflow pages. For the
same reason no index holds a subject's name.

Whatever is derived from a face, names a file or is a user's metadata has the type `Secret`.
"""

import sqlalchemy as sa

from facespan.store.encryption.columns import JSON, TEXT, Secret

schema = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite generates ids only for an INTEGER key. With `sqlite_autoincrement` it never reuses one, so
# an index that lags cannot mistake a new subject for an erased one.
Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# Names sort by code point in both databases, whatever the locale.
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Seconds = sa.Double  # Since 1970, UTC.


def flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def partial_index(name: str | None, *columns: str, where: str) -> sa.Index:
    """A query uses it only if it has the same condition, without parameters."""
    return sa.Index(name, *columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


mappers = sa.Table(
    "mappers",
    schema,
    sa.Column("id", Id, primary_key=True),
    sa.Column("name", Name, nullable=False, unique=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("progress", sa.Double, nullable=False),
    sa.Column("settings", Secret(JSON), nullable=False),  # It lists the files that were skipped.
    sa.Column("metrics", sa.JSON(none_as_null=True)),
    sa.Column("error", Secret(TEXT)),
    sa.Column("lease_until", Seconds),
    sa.Column("created_at", Seconds, nullable=False),
    sa.Column("digest", sa.Text),
    sa.Column("file", Secret()),
    sqlite_autoincrement=True,
)

galleries = sa.Table(
    "galleries",
    schema,
    sa.Column("id", Id, primary_key=True),
    sa.Column("name", Name, nullable=False, unique=True),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("mapper_id", Id, sa.ForeignKey("mappers.id")),
    # Every write raises it, in the same transaction. The row's lock makes versions commit in
    # order, which ids and timestamps do not.
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("subjects", sa.BigInteger, nullable=False),
    sa.Column("last_number", sa.BigInteger, nullable=False),
    sa.Column("searchable", sa.BigInteger, nullable=False),  # Subjects that a search compares.
    # In microseconds. Retention has erased the visits, or strangers' visits, from before these.
    sa.Column("visits_kept_since", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("strangers_kept_since", sa.BigInteger, nullable=False, server_default="0"),
    # In microseconds. When this changes, an index of visits looks for those that it must drop.
    sa.Column("visits_removed_at", sa.BigInteger, nullable=False, server_default="0"),
    # The digest of the card's mapper that made all bases, and how far a change of it has come.
    sa.Column("mapped_by", sa.Text, nullable=False, server_default=""),
    sa.Column("remapping", sa.JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)

# The latest versions of a gallery. An index whose version is missing here is loaded anew: it is far
# behind, or holds writes that a restore of the database has undone.
gallery_versions = sa.Table(
    "gallery_versions",
    schema,
    sa.Column(
        "gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("version", sa.BigInteger, primary_key=True),
)

subjects = sa.Table(
    "subjects",
    schema,
    sa.Column("id", Id, primary_key=True),
    sa.Column("gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), nullable=False),
    # The gallery's version when the basis last changed.
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("number", sa.BigInteger, nullable=False),  # Counts within the gallery, for paging.
    # A checksum of the name. It finds a subject, and orders subjects for a stable random draw.
    # The gallery's lock keeps names unique.
    sa.Column("draw", sa.Integer, nullable=False),
    sa.Column("enrolled_at", Seconds, nullable=False),
    sa.Column("samples", sa.Integer, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),  # The number of sources.
    sa.Column("quality", sa.Double, nullable=False),
    sa.Column("rank", sa.Integer, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("metadata", Secret(JSON), nullable=False),
    sa.Column("basis", Secret(), nullable=False),  # (rank, dimension)
    sa.Column("suspended", sa.Boolean, nullable=False),
    sa.Column("folded_name", Name, nullable=False),  # For searching and sorting; see names.py.
    sa.Column("folded_checksum", sa.Integer, nullable=False),  # Finds similar names.
    sa.Column("exempt", sa.JSON, nullable=False, server_default="[]"),
    flag("awaits_samples"),
    flag("has_unconfirmed"),
    sa.Column("nuisances", Secret()),
    sa.Column("expires_at", Seconds),
    partial_index(None, "expires_at", "gallery_id", where="expires_at IS NOT NULL"),
    partial_index("ix_subjects_suspended", "gallery_id", where="suspended"),
    sa.Index(None, "gallery_id", "folded_checksum"),
    sa.Index(None, "gallery_id", "number"),
    sa.Index(None, "gallery_id", "version", "id"),
    sa.Index(None, "gallery_id", "draw", "id"),
    sa.Index(None, "gallery_id", "enrolled_at"),
    sqlite_autoincrement=True,
)

# On SQLite, `name` and `vector` are written only by samples.py, which fits the spacer to them.
samples = sa.Table(
    "samples",
    schema,
    sa.Column("id", Id, primary_key=True),
    sa.Column("subject_id", Id, sa.ForeignKey("subjects.id", ondelete="CASCADE"), nullable=False),
    sa.Column("public_id", Name, nullable=False),  # The id in the API, unique within the subject.
    sa.Column("source", sa.BigInteger, nullable=False),
    sa.Column("added_at", Seconds, nullable=False),
    sa.Column("quality", sa.Double, nullable=False),
    sa.Column("time", sa.Double),  # Seconds into its clip.
    # The subject that it last came from, and the gallery's version then, for running exports.
    sa.Column("moved_from", Id),
    sa.Column("moved_version", sa.BigInteger),
    sa.Column("name", Secret(TEXT)),
    sa.Column("vector", Secret(), nullable=False),
    # Together these are shorter than the spacer, so the vector stays in overflow pages.
    sa.Column("visit", sa.Text),
    flag("unconfirmed"),
    sa.Index(None, "subject_id", "id"),
    sa.Index(None, "public_id"),
    partial_index(None, "moved_from", where="moved_from IS NOT NULL"),
    partial_index(None, "visit", where="visit IS NOT NULL"),
    sqlite_autoincrement=True,
)

# Apart from `samples`, so that adding or erasing a face does not rewrite its vector.
sample_faces = sa.Table(
    "sample_faces",
    schema,
    sa.Column("sample_id", Id, sa.ForeignKey("samples.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("png", Secret(), nullable=False),
)

erasures = sa.Table(
    "erasures",
    schema,
    sa.Column(
        "gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("version", sa.BigInteger, primary_key=True),
    sa.Column("subject_id", Id, primary_key=True),
)

erased_names = sa.Table(
    "erased_names",
    schema,
    sa.Column(
        "gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("digest", sa.Text, primary_key=True),
)

keys = sa.Table(
    "keys",
    schema,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("scopes", sa.JSON, nullable=False),
    sa.Column("galleries", sa.JSON(none_as_null=True)),
    sa.Column("created_at", Seconds, nullable=False),
    sa.Column("expires_at", Seconds),
)

audit = sa.Table(
    "audit",
    schema,
    sa.Column("id", Id, primary_key=True),
    sa.Column("at", Seconds, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("key_id", sa.Text, nullable=False),
    sa.Column("key_name", sa.Text, nullable=False),
    sa.Column("request_id", sa.Text),
    sa.Column("gallery", sa.Text),
    sa.Column("subject_id", Id),
    sqlite_autoincrement=True,
)

# A gallery's running or latest rebuild; see facespan.store.jobs.
rebuilds = sa.Table(
    "rebuilds",
    schema,
    sa.Column("id", Id, primary_key=True),
    sa.Column("gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("progress", sa.Double, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("lease_until", Seconds, nullable=False),
    sa.Column("created_at", Seconds, nullable=False),
    sa.UniqueConstraint("gallery_id"),
    sqlite_autoincrement=True,
)

# The new model's vectors, until a rebuild switches its gallery to them.
staged_vectors = sa.Table(
    "staged_vectors",
    schema,
    sa.Column("sample_id", Id, sa.ForeignKey("samples.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("rebuild_id", Id, sa.ForeignKey("rebuilds.id", ondelete="CASCADE"), nullable=False),
    sa.Column("vector", Secret(), nullable=False),
    sa.Index(None, "rebuild_id"),
)

# See facespan.store.encryption.keys_in_use.
encryption_keys = sa.Table(
    "encryption_keys",
    schema,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("writable", sa.Boolean, nullable=False),
)

# The running or latest job of `facespan encrypt`.
conversions = sa.Table(
    "conversions",
    schema,
    sa.Column("id", Id, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("progress", sa.Double, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("lease_until", Seconds, nullable=False),
    sa.Column("created_at", Seconds, nullable=False),
    sqlite_autoincrement=True,
)
