"""What people call their columns and write in their cells. All in lower case."""

import re

ID = ("id", "nodeid", "node", "nodes", "key", "identifier", "accountid", "account", "gene", "name")
LABEL = (
    *("label", "labels", "knownpositive", "ispositive", "positive", "y", "isfraud", "fraud"),
    *("known", "labelled", "labeled", "target", "class", "flag", "flagged"),
)
SOURCE = (
    "source",
    "sourceid",
    "src",
    "from",
    "fromid",
    "fromnodeid",
    "node1",
    "id1",
    "u",
    "sender",
)
TARGET = (
    *("target", "targetid", "dst", "dest", "destination", "to", "toid", "tonodeid"),
    *("node2", "id2", "v", "receiver"),
)
KNOWN = frozenset((*ID, *LABEL, *SOURCE, *TARGET, "weight")) - {"y", "u", "v"}

# fmt: off
MISSING = frozenset((
    "", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "\\n", "missing",
    "-", "--", "–", "—", "?", ".", "#div/0!", "#value!", "#num!", "#ref!",
))
YES = frozenset((
    "1", "yes", "y", "true", "t", "positive", "pos", "p", "x", "+", "✓",
    "ja", "wahr", "oui", "vrai", "sí", "si", "sim", "verdadero",
))
NO = MISSING | frozenset((
    "0", "-1", "no", "n", "false", "f", "negative", "neg", "u", "unknown", "unlabelled",
    "unlabeled", "nein", "falsch", "non", "faux", "não", "falso",
))
# fmt: on
TOTALS = frozenset(("total", "totals", "grand total", "sum", "summe", "gesamt"))


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def quoted(text: object) -> str:
    """A user's text, short enough for a message."""
    text = str(text)
    if not text:
        return "blank"
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(texts: list[str], most: int = 5) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + more
