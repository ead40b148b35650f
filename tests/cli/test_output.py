"""Standard output as Windows redirects it, in an encoding that has no π and no Korean."""

import io
import sys

import pytest

from pumgnn.cli import main


@pytest.fixture
def printed(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        sys.stdout.flush()
        return status, sys.stdout.buffer.getvalue().decode("cp1252")

    return run


@pytest.mark.parametrize("name", ["app", "train", "reproduce", "rank"])
def test_help(printed, name):
    status, text = printed(name, "--help")
    assert status == 0 and "--plugin" in text


def test_a_korean_file_name(printed, tmp_path):
    (tmp_path / "n.csv").write_text(
        "id,x,label\n" + "".join(f"{n},{n % 9},{int(n < 3)}\n" for n in range(20))
    )
    status, text = printed(
        "rank",
        "--nodes",
        tmp_path / "n.csv",
        "--out",
        tmp_path / "순위.csv",
        "--method",
        "naive-mlp",
    )
    assert status == 0 and "Wrote 20 rows" in text and (tmp_path / "순위.csv").exists()
