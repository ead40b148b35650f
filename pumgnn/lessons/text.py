"""A lesson's words, from a Markdown file that a lecturer may edit. See docs/teaching.md."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pumgnn.errors import PumgnnError
from pumgnn.files import ASSETS

_REQUIRED = ("Question", "Guesses", "Try", "If it holds", "If it does not", "Why")


@dataclass(frozen=True)
class Text:
    file: str
    title: str
    sections: dict[str, str]
    guesses: list[str]
    usual_answer: str

    def filled(self, section: str, numbers: Mapping[str, str]) -> str:
        def value(match: re.Match[str]) -> str:
            if match[1] not in numbers:
                raise PumgnnError(
                    f"{self.file} asks for {match[0]}. It can use: {', '.join(numbers)}."
                )
            return numbers[match[1]]

        if section not in self.sections:
            raise PumgnnError(f"{self.file} lacks the section '## {section}'.")
        return re.sub(r"\{\{(\w+)\}\}", value, self.sections[section])


def parse(file: str, markdown: str) -> Text:
    head, *parts = re.split(r"(?m)^## +(.*)$", markdown)
    sections = {
        name.strip(): body.strip() for name, body in zip(parts[::2], parts[1::2], strict=True)
    }
    for name in _REQUIRED:
        if name not in sections:
            raise PumgnnError(f"{file} lacks the section '## {name}'.")
    guesses = re.findall(r"(?m)^- \[([ xX])\] +(.+?)\s*$", sections["Guesses"])
    ticked = [guess for tick, guess in guesses if tick != " "]
    if len(ticked) != 1:
        raise PumgnnError(f"{file} must tick exactly one guess, as in '- [x] The usual answer'.")
    return Text(file, head.strip("# \r\n"), sections, [guess for _, guess in guesses], ticked[0])


def load(slug: str) -> Text:
    path = ASSETS / "lessons" / f"{slug}.md"
    try:
        return parse(path.name, path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise PumgnnError(f"Cannot read assets/lessons/{path.name} as UTF-8 text.") from error
