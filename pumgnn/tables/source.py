"""A file's bytes: unpacking them, telling their format, and finding their encoding."""

import codecs
import gzip
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from pumgnn.errors import PumgnnError
from pumgnn.tables import limits

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WINDOWS_CODE_PAGES = ["cp949", "cp932", "gb18030", "cp950", "cp1251", "cp1253", "cp1255", "cp1256"]
_FORMATS = "Save it as CSV, TSV, xlsx or GraphML."


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes

    @staticmethod
    def from_path(path: Path) -> "Source":
        try:
            limits.check(path.name, path.stat().st_size / 1e6, limits.FILE_MB, "MB")
            with path.open("rb") as file:
                return Source(path.name, file.read(limits.FILE_MB * 10**6 + 1))
        except OSError as error:
            raise PumgnnError(f"Cannot read {path}: {error.strerror}.") from error

    def unpacked(self) -> "Source":
        limits.check(self.name, len(self.content) / 1e6, limits.FILE_MB, "MB")
        if not self.content.startswith(b"\x1f\x8b"):
            return self
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(self.content)) as file:
                content = file.read(limits.UNPACKED_MB * 10**6 + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise PumgnnError(f"{self.name} is a damaged gzip file. Pack it again.") from error
        limits.check(self.name, len(content) / 1e6, limits.UNPACKED_MB, "MB unpacked")
        return Source(self.name, content)

    @property
    def is_workbook(self) -> bool:
        return self.content.startswith(b"PK\x03\x04")

    @property
    def is_graphml(self) -> bool:
        head = self.content[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        return head.startswith(b"<") and b"<graphml" in head

    def encoding(self, notes: list[str]) -> str:
        """The encoding of a text file. Anything that is not a text table is refused here."""
        encoding = self._unicode_encoding()
        head = self.content[:4096].decode(encoding or "latin-1", errors="ignore").lstrip()
        if re.search(r"[\x00-\x08]", head) or head.startswith(("%PDF", "\x80")):
            raise PumgnnError(f"{self.name} is not a text table. {_FORMATS}")
        if re.match(r'(?i)<(!doctype|html|\?xml)|\{\s*"|\[\s*[{\[]', head):
            raise PumgnnError(f"{self.name} is a web page, XML or JSON, not a table. {_FORMATS}")
        if encoding is None:
            encoding = self._code_page()
            notes.append(
                f"{self.name} is not UTF-8 and was read as {encoding}. "
                "If names look wrong, save it as CSV UTF-8."
            )
        return encoding

    def _unicode_encoding(self) -> str | None:
        for mark, encoding in _MARKS:
            if self.content.startswith(mark):
                return encoding
        head = self.content[:400]
        for zeros, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
            if zeros.count(0) > 0.7 * len(zeros):
                return encoding
        try:
            self.content.decode()
        except UnicodeDecodeError:
            return None
        return "utf-8-sig"

    def _code_page(self) -> str:
        """Western accents stand alone among ASCII letters. Other scripts come in runs."""
        runs = re.findall(rb"[\x80-\xff]+", self.content[: 1 << 20])
        if sum(map(len, runs)) > 1.6 * len(runs):
            sample = b" ".join(re.findall(rb"[\x80-\xff][\x40-\xff]*", self.content[: 1 << 20]))
            guess = charset_normalizer.from_bytes(sample, cp_isolation=_WINDOWS_CODE_PAGES).best()
            if guess:
                return guess.encoding
        return "latin-1" if re.search(rb"[\x81\x8d\x8f\x90\x9d]", self.content) else "cp1252"
