"""Cora, CiteSeer and PubMed: finding, downloading, verifying and reading them.

The reader is this project's own, not torch_geometric's, so that the app's server needs no torch
and so that the bytes that are unpickled are the very bytes that were hashed.
"""

import hashlib
import http.client
import os
import pickle
import time
import urllib.request
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import platformdirs
import scipy.sparse as sp

from pumgnn.errors import PumgnnError
from pumgnn.files import write_atomically
from pumgnn.graphs.graph import Graph, undirected, unit_rows

FOLDERS = {"cora": "Cora", "citeseer": "CiteSeer", "pubmed": "PubMed"}
PARTS = ("allx", "ally", "tx", "ty", "graph", "test.index")
SOURCE = (
    "https://raw.githubusercontent.com/kimiyoung/planetoid/"
    "af6abf468a772cc055bec88c52e4d6f51b7c37e3/data"
)
HASHES = {
    line.split()[1]: line.split()[0]
    for line in Path(__file__).with_suffix(".sha256").read_text().splitlines()
}
SILENCE_LIMIT_S = 20.0
FILE_LIMIT_S = 600.0
FILE_LIMIT_BYTES = 16 << 20

Progress = Callable[[float], object]


def cache_folder(name: str) -> Path:
    root = os.environ.get("PUMGNN_CACHE") or platformdirs.user_cache_dir("pumgnn", appauthor=False)
    return Path(root) / FOLDERS[name] / "raw"


def _file_names(name: str) -> list[str]:
    return [f"ind.{name}.{part}" for part in PARTS]


def find(name: str) -> Path | None:
    """The folder that holds all of a dataset's files, if one does."""
    folders = [cache_folder(name)]
    if given := os.environ.get("PUMGNN_DATA"):
        folders.insert(0, Path(given) / FOLDERS[name] / "raw")
    for folder in folders:
        if all((folder / file).is_file() for file in _file_names(name)):
            return folder
    return None


def _is_genuine(file: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == HASHES[file]


def download(name: str, progress: Progress = lambda share: None) -> Path:
    """Fetch the missing files into the cache. Only a file with the right hash is ever written."""
    folder, files = cache_folder(name), _file_names(name)
    try:
        for done, file in enumerate(files):
            path = folder / file
            if path.is_file() and _is_genuine(file, path.read_bytes()):
                continue

            def file_progress(share: float, done: int = done) -> None:
                progress((done + share) / len(files))

            content = _fetch(file, file_progress)
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", None) or error
        raise PumgnnError(
            f"Could not get {FOLDERS[name]}: {cause}. Check the connection and try again, or copy "
            f"the files ind.{name}.* from github.com/kimiyoung/planetoid into {folder}, or set "
            "PUMGNN_DATA to a folder that has them. The built-in graphs need no download."
        ) from error
    progress(1.0)
    return folder


def _fetch(file: str, progress: Progress) -> bytes:
    content, deadline = bytearray(), time.monotonic() + FILE_LIMIT_S
    with urllib.request.urlopen(f"{SOURCE}/{file}", timeout=SILENCE_LIMIT_S) as response:
        promised = response.length or 0
        while len(content) < FILE_LIMIT_BYTES and (chunk := response.read1(1 << 16)):
            content += chunk
            progress(len(content) / max(promised, len(content)))
            if time.monotonic() > deadline:
                raise TimeoutError(f"{file} took too long")
    if _is_genuine(file, bytes(content)):
        return bytes(content)
    if content.lstrip().startswith(b"<"):
        raise OSError(f"a web page came in place of {file}, as it does behind a network's login")
    if len(content) < promised:
        raise OSError(f"the download of {file} was cut off")
    raise OSError(f"{file} does not have the expected SHA-256 hash")


def _verified(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise PumgnnError(f"Cannot read {path}: {error.strerror}.") from error
    if not _is_genuine(path.name, content):
        raise PumgnnError(
            f"{path} does not have the expected SHA-256 hash, so it was not opened. "
            "Delete it and it will be downloaded again."
        )
    return content


def read(name: str, folder: Path) -> Graph:
    *pickles, index = (_verified(folder / file) for file in _file_names(name))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the pickles name modules that SciPy has since moved
        features, labels, test_features, test_labels, links = (
            pickle.loads(content, encoding="latin1") for content in pickles
        )
    # The last rows are stored out of order, and CiteSeer skips some: those stay empty, in class 0.
    nodes = np.concatenate([np.arange(features.shape[0]), np.array(index.split(), dtype=int)])
    n_nodes = int(nodes.max()) + 1
    stored = sp.vstack([features, test_features]).tocoo()
    matrix = sp.csr_array(
        (stored.data, (nodes[stored.row], stored.col)), (n_nodes, stored.shape[1])
    )
    classes = np.zeros(n_nodes, dtype=int)
    classes[nodes] = np.vstack([labels, test_labels]).argmax(axis=1)
    sources, targets = np.array([(a, b) for a, others in links.items() for b in others]).T
    return Graph(unit_rows(matrix), undirected(sources, targets, n_nodes), classes)
