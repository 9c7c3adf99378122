"""Tells a file's kind from its first bytes, and unpacks it if it is compressed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

FileKind = Literal["text", "JSON", "Parquet", "Arrow", "Arrow stream", "DuckDB"]

HEAD_BYTES = 512
_CHUNK_BYTES = 2**22
_CODECS = {rb"\x1f\x8b": "gzip", rb"\x28\xb5\x2f\xfd": "zstd", rb"BZh\d1AY&SY": "bz2"}
_READABLE: dict[bytes, FileKind] = {
    rb"PAR1\x15": "Parquet",
    rb"ARROW1\0": "Arrow",
    rb"\xff\xff\xff\xff": "Arrow stream",
    rb".{8}DUCK..\0\0": "DuckDB",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*["}]': "JSON",
}
_UNREADABLE = {
    rb"PK\x03\x04.*(Content_Types|xl/|_rels/|docProps/|opendocument)|\xd0\xcf\x11\xe0": (
        "a spreadsheet or another office document; export it as CSV"
    ),
    rb"PK\x03\x04|PK\x05\x06": "a zip archive or a spreadsheet; unpack it, or export it as CSV",
    rb"\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18|.{257}ustar[\0 ]": (
        "an xz, 7z, rar, lz4 or tar archive; unpack it first"
    ),
    rb"SQLite format 3\0": "a SQLite database; export the table as CSV",
    rb"\x80[\x02-\x05]|\x93NUMPY": "a pickle or a NumPy array; save the table as Parquet",
    rb"\x89HDF|Obj\x01|ORC[\0-\x08\n\x11]": "an HDF5, Avro or ORC file; save the table as Parquet",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": "a PDF or an image; pass the file that holds the data",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML; pass the file that holds the data",
    rb"version https://git-lfs": "a Git LFS pointer; fetch its data with 'git lfs pull'",
}


def _matching(head: bytes, signatures: Mapping[bytes, Any]) -> Any:
    return next((v for start, v in signatures.items() if re.match(start, head, re.DOTALL)), None)


def codec_of(head: bytes) -> str | None:
    """The compression, under PyArrow's name for it."""
    codec: str | None = _matching(head, _CODECS)
    return codec


def kind_of(head: bytes, name: str) -> FileKind:
    """Refuses the kinds that people pass by mistake."""
    if cause := _matching(head, _UNREADABLE):
        raise ValueError(f"dfmetrics: {name!r} is {cause}")
    return _matching(head, _READABLE) or "text"


def unpacked(packed: Any, codec: str, name: str) -> Iterator[bytes]:
    """The content of a binary stream, in chunks. DuckDB would take half an archive for all."""
    import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]

    try:
        with pa.input_stream(packed, compression=codec) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise ValueError(
            f"dfmetrics: {name!r} is cut off or damaged ({error}); copy or download it again"
        ) from None
