"""A results folder: ``runs.csv`` with a row a run, and ``tsne.json`` for Fig. 5.3."""

import csv
import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pumgnn.errors import PumgnnError
from pumgnn.files import write_atomically
from pumgnn.version import RECIPE

FORMAT = 1

Row = dict[str, Any]


def cells(row: Mapping[str, Any]) -> dict[str, str]:
    """A row as it is stored. Six digits are more than any figure here has."""

    def cell(value: Any) -> str:
        return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

    return {"format": str(FORMAT)} | {name: cell(value) for name, value in row.items()}


class Store:
    def __init__(self, folder: Path) -> None:
        self.runs_path, self.maps_path = folder / "runs.csv", folder / "tsne.json"

    def _whole_lines(self) -> bytes:
        """A kill can leave half a last line. That run did not finish being stored."""
        content = self.runs_path.read_bytes() if self.runs_path.exists() else b""
        if content and not content.startswith(b"format,recipe,"[: len(content)]):
            raise PumgnnError(f"{self.runs_path} is not a results file. Choose another --out.")
        return content[: content.rfind(b"\n") + 1]

    def rows(self) -> list[dict[str, str]]:
        rows = list(csv.DictReader(io.StringIO(self._whole_lines().decode(errors="replace"))))
        for line, row in enumerate(rows, 2):
            if None in row or None in row.values():
                raise PumgnnError(f"Line {line} of {self.runs_path} is damaged. Delete that line.")
            self._check(self.runs_path, row)
        return rows

    def append(self, row: Row) -> None:
        if row["recipe"] != RECIPE:
            raise PumgnnError(f"A worker ran recipe {row['recipe']}, not {RECIPE}. Update it.")
        stored, before = cells(row), self._whole_lines()
        columns = (
            before[: before.find(b"\n")].decode().strip().split(",") if before else list(stored)
        )
        text = io.StringIO()
        writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
        if not before:
            writer.writeheader()
        writer.writerow(stored)
        with self.runs_path.open("ab") as file:
            file.truncate(len(before))
            file.write(text.getvalue().encode())
            file.flush()
            os.fsync(file.fileno())

    def maps(self) -> dict[str, list[Row]]:
        if not self.maps_path.exists():
            return {}
        try:
            stored = json.loads(self.maps_path.read_bytes())
            maps = {key: _points(columns) for key, columns in stored["maps"].items()}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise PumgnnError(f"{self.maps_path} is damaged. Delete it.") from error
        self._check(self.maps_path, stored)
        return maps

    def add_map(self, key: str, points: list[Row]) -> None:
        maps = {
            name: {column: [point[column] for point in rows] for column in rows[0]}
            for name, rows in (self.maps() | {key: points}).items()
        }
        stored = {"format": FORMAT, "recipe": RECIPE, "maps": maps}
        write_atomically(self.maps_path, json.dumps(stored, separators=(",", ":")).encode())

    @staticmethod
    def _check(path: Path, stored: Row) -> None:
        if str(stored.get("format")) != str(FORMAT):
            raise PumgnnError(
                f"{path} has format {stored.get('format')}. Update pumgnn to read it."
            )
        if str(stored.get("recipe")) != str(RECIPE):
            raise PumgnnError(
                f"{path} holds results of recipe {stored.get('recipe')} and this is recipe "
                f"{RECIPE}. "
                "They are never mixed: choose another --out."
            )


def _points(columns: dict[str, list[Any]]) -> list[Row]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
