"""Large files as parts that can be read apart from each other."""

import codecs
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

from xlnb.cells.table import Table
from xlnb.cells.values import fold
from xlnb.files.delimited import decode, read_delimited
from xlnb.files.locate import Located
from xlnb.files.read import PARQUET, TEXT, parquet_table, read_table
from xlnb.files.sheet import reading
from xlnb.files.workbooks import Choice

PART_BYTES = 16 * 1024**2
_PART_ROWS = 250_000
_HEAD_BYTES = 64 * 1024


def parts_of(
    path: Path, expected: Collection[str], choice: Choice
) -> Iterator[Callable[[], Table]]:
    path = path.absolute()
    with reading(path):
        readers = list(_readers(path, expected, choice))
    for number, read in enumerate(readers, 1):
        yield partial(
            _named, read, path.name if len(readers) == 1 else f"part {number} of {path.name}"
        )


def _named(read: Callable[[], Table], where: str) -> Table:
    table = read()
    return Table(
        table.names,
        table.cells,
        table.size,
        lambda row: f"{table.row_name(row)} of {where}",
        table.conventions,
    )


def _readers(
    path: Path, expected: Collection[str], choice: Choice
) -> Iterator[Callable[[], Table]]:
    is_large = path.stat().st_size > PART_BYTES and choice == Choice()
    with path.open("rb") as stream:
        is_wide_text = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    if is_large and path.suffix.lower() in PARQUET:
        yield from (partial(parquet_table, path, groups) for groups in _row_groups(path))
    elif is_large and path.suffix.lower() in TEXT and not is_wide_text:
        yield from _text_blocks(path, {fold(name) for name in expected})
    else:
        yield partial(read_table, path, list(expected), choice)


def _row_groups(path: Path) -> list[range | None]:
    import pyarrow.parquet

    try:
        metadata = pyarrow.parquet.read_metadata(path)
    except pyarrow.ArrowException:
        return [None]  # reading it gives the message
    count = metadata.num_row_groups
    step = max(_PART_ROWS * count // max(metadata.num_rows, 1), 1)
    return [range(start, min(start + step, count)) for start in range(0, count, step)]


def _text_blocks(path: Path, expected: set[str]) -> Iterator[Callable[[], Table]]:
    """Blocks end at a line end outside quotes, and each is read under the file's own header."""
    with path.open("rb") as stream:

        def block(size: int) -> bytes:
            lines = [stream.read(size), stream.readline()]
            is_quoted = sum(line.count(b'"') for line in lines) % 2
            while is_quoted and len(lines) < 1000:
                lines.append(stream.readline())
                is_quoted ^= lines[-1].count(b'"') % 2
            return b"".join(lines)

        head = block(_HEAD_BYTES)
        header_row = Located(read_delimited(decode(head)), expected).header_row
        header, start = head.splitlines(keepends=True)[header_row], 0
        stream.seek(0)
        while size := len(block(PART_BYTES)):
            yield partial(_read_block, path, header * bool(start), start, size, expected)
            start += size


def _read_block(path: Path, header: bytes, start: int, size: int, expected: set[str]) -> Table:
    with reading(path), path.open("rb") as stream:
        stream.seek(start)
        return Located(read_delimited(decode(header + stream.read(size))), expected).table
