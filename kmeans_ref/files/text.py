"""Lines from a file, and a file's text on a terminal."""

from __future__ import annotations

import re
import zlib
from io import StringIO
from typing import TextIO

from ..arrays import MAX_CELLS
from ..lloyd import KMeansError

MAX_CHARACTERS = 500_000_000
MAX_LINE = 1_000_000


def read_lines(path: str, encoding: str, longest: int = MAX_LINE) -> list[str]:
    """Each line of a file, or of standard input for "-", with its end.

    Bytes that the encoding lacks are kept, so that the file can be written back as it was.
    """
    name, size = source_name(path), 0
    lines: list[str] = []
    try:
        with _opened(path, encoding) as file:
            while piece := file.read(MAX_LINE) + file.readline(longest + 2):
                if not lines and longest == MAX_LINE:
                    _refuse_binary(name, piece)
                lines += StringIO(piece, newline="")
                size += len(piece)
                if len(lines[-1].rstrip("\r\n")) > longest:  # the others fit into the `read`
                    raise KMeansError(f"{name} has a line of over {longest:,} characters")
                if size > MAX_CHARACTERS:
                    raise KMeansError(f"{name} has over {MAX_CHARACTERS:,} characters; split it")
                limit_cells(name, len(lines) - 1)
    except (OSError, EOFError, zlib.error) as error:
        raise KMeansError(f"cannot read {name}: {getattr(error, 'strerror', 0) or error}") from None
    except LookupError:
        raise KMeansError(f"--encoding {encoding} is unknown; try cp1252 or utf-16") from None
    except UnicodeError:
        raise KMeansError(f"{name} is not {encoding} text; check --encoding") from None
    return lines


def _opened(path: str, encoding: str) -> TextIO:
    if path.lower().endswith(".gz"):
        import gzip

        return gzip.open(path, "rt", encoding=encoding, errors="surrogateescape", newline="")
    return open(0 if path == "-" else path, encoding=encoding, errors="surrogateescape", newline="")


def _refuse_binary(name: str, start: str) -> None:
    if start.startswith(("PK\3\4", "\udcd0\udccf", "PAR1\x15")):
        raise KMeansError(f"{name} is a workbook or an archive, not text; save it as CSV")
    for magic, ending in ("\x1f\udc8b", ".gz"), ("\udc93NUMPY", ".npy"):
        if start.startswith(magic):
            raise KMeansError(f"{name} is {ending} data; give it as a file that ends in {ending}")
    if start.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise KMeansError(f"{name} is UTF-16 text; pass --encoding utf-16")
    for order, high_bytes in ("le", start[1:40:2]), ("be", start[0:40:2]):
        if high_bytes.count("\0") > max(1, 0.7 * len(high_bytes)):
            raise KMeansError(f"{name} looks like UTF-16 text; pass --encoding utf-16-{order}")


def limit_cells(name: str, count: int) -> None:
    if count > MAX_CELLS:
        raise KMeansError(f"{name} has over {MAX_CELLS:,} cells; fit a sample, predict in parts")


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def printable(text: str) -> str:
    r"""The text, with whatever a terminal would act on spelled out.

    >>> print(printable("Größe\x1b[2J"))
    Größe\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else _spelled(c) for c in text)


def quoted(cell: str) -> str:
    """A cell or a name as a message shows it."""
    return f'"{cell[:60]}..."' if len(cell) > 63 else f'"{cell}"'


def is_undecoded(text: str) -> bool:
    """Whether this holds a byte that the encoding lacks."""
    return bool(re.search("[\udc80-\udcff]", text))


def _spelled(character: str) -> str:
    if is_undecoded(character):
        return f"\\x{ord(character) - 0xDC00:x}"
    return " " if character in "\xa0\u202f\u3000" else ascii(character)[1:-1]
