"""The notebooks run from top to bottom, with no dataset on disk."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow  # each trains over several seeds

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Runs a notebook and then a check in its kernel. Returns the notebook's last output."""
    for name in ("PUMGNN_DATA", "PUMGNN_CACHE", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # the other core has other tests

    def run(name, check):
        notebook = nbformat.read(EXAMPLES / name, as_version=4)
        assert not any(cell.get("outputs") for cell in notebook.cells), "Store it without outputs."
        last = [cell for cell in notebook.cells if cell.cell_type == "code"][-1]
        notebook.cells.append(nbformat.v4.new_code_cell(check))
        NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)
        return last.outputs[-1]["data"]

    return run


def test_pum_gcn_from_scratch(execute):
    check = "assert means.f1['ours', 'pum-gcn'] > means.f1['ours', 'pu-gcn']"
    assert "library" in execute("pum_gcn_from_scratch.ipynb", check)["text/plain"]


def test_your_own_method(execute):
    check = """
f1 = runs.groupby("idea")["validation_f1"].mean()
assert f1["my risk"] > f1["the thesis"] + 0.1 and thesis.history["risk"].min() < -3
"""
    assert "abs-pum" in execute("your_own_method.ipynb", check)["text/plain"]
