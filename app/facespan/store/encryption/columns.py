"""Secret columns: encrypted if the server has a key, and bound to their row.

Reading needs nothing. The database sends each value behind its place, such as `samples.vector 17`,
and the column's type decrypts it. Writing goes through `sealed`, since only the caller knows the
row; the type refuses any other value. SQL cannot look inside a secret column.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import orjson
import sqlalchemy as sa

from facespan.store.encryption.keyring import Keyring

# By dialect, which is all that a type is told of its connection. Each engine has its own.
KEYRINGS: WeakKeyDictionary[sa.Dialect, Keyring] = WeakKeyDictionary()


@dataclass(frozen=True)
class Codec:
    encode: Callable[[Any], bytes]
    decode: Callable[[bytes], Any]


BYTES = Codec(bytes, bytes)
TEXT = Codec(str.encode, bytes.decode)
JSON = Codec(orjson.dumps, orjson.loads)


@dataclass(slots=True)
class Sealed:
    stored: bytes


EMPTY = Sealed(b"")
"""The one value that fits any row."""


class Secret(sa.TypeDecorator[Any]):
    """The table's primary key must not change. Null and empty values are stored as they are."""

    impl = sa.LargeBinary
    cache_ok = True

    def __init__(self, codec: Codec = BYTES) -> None:
        super().__init__()
        self.codec = codec

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        if value is not None and not isinstance(value, Sealed):
            raise TypeError("A secret column takes only what `sealed` returns.")
        return value.stored if value else None

    def column_expression(self, column: Any) -> sa.ColumnElement[Any]:
        (declared,) = column.base_columns
        parts = [_constant(f"{declared.table.name}.{declared.name}")]
        for key in declared.table.primary_key:
            parts += [_constant(" "), column.table.c[key.name]]
        place = sa.cast(_joined(*parts, _constant(":")), sa.LargeBinary)
        return sa.type_coerce(sa.cast(_joined(place, column), sa.LargeBinary), self)

    def result_processor(self, dialect: sa.Dialect, coltype: Any) -> Callable[[Any], Any]:
        decrypt, decode = KEYRINGS[dialect].decrypt, self.codec.decode

        def read(sent: bytes | None) -> Any:
            if sent is None:
                return None
            place, _, stored = sent.partition(b":")
            return decode(decrypt(place, stored))

        return read


def _constant(text: str) -> sa.ColumnElement[str]:
    return sa.literal_column(f"'{text}'")


def _joined(first: sa.ColumnElement[Any], *rest: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    return first.op("||")(_joined(*rest)) if rest else first


@cache
def secret_columns(table: sa.Table) -> dict[str, Codec]:
    return {each.name: each.type.codec for each in table.c if isinstance(each.type, Secret)}


def sealer(
    connection: sa.Connection, column: sa.Column[Any]
) -> Callable[[Any, int | str], bytes | None]:
    """For statements that bypass SQLAlchemy: from a value and its row's id to what is stored."""
    encrypt = KEYRINGS[connection.dialect].encrypt
    encode, name = secret_columns(column.table)[column.name].encode, str(column)
    return lambda value, row: (
        None if value is None else encrypt(f"{name} {row}".encode(), encode(value))
    )


def sealed(
    connection: sa.Connection, table: sa.Table, values: Mapping[str, Any], *primary_key: int | str
) -> dict[str, Any]:
    """The values to write to the row with this primary key, which must not hold a colon."""
    encrypt, row = KEYRINGS[connection.dialect].encrypt, " ".join(map(str, primary_key))
    result = dict(values)
    for name, codec in secret_columns(table).items():
        if (value := values.get(name)) is not None:
            place = f"{table.name}.{name} {row}".encode()
            result[name] = Sealed(encrypt(place, codec.encode(value)))
    return result


def next_ids(connection: sa.Connection, table: sa.Table, count: int = 1) -> Sequence[int]:
    """Primary keys for rows that the caller inserts at once, since `sealed` needs them first."""
    if connection.dialect.name == "sqlite":
        last = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
        first = connection.exec_driver_sql(last, (table.name,)).scalar_one() + 1
        return range(first, first + count)
    (key,) = table.primary_key
    draw = (
        "SELECT array_agg(nextval(sequence)) FROM generate_series(1, %s), "
        "CAST(pg_get_serial_sequence(%s, %s) AS regclass) AS sequence"
    )
    return connection.exec_driver_sql(draw, (count, table.name, key.name)).scalar() or []
