"""Finding the files that ship with the package, and writing files safely."""

import os
import uuid
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries app.py, pages/, assets/ and .streamlit/ inside the package; a checkout, beside it.
APP_ROOT = _PACKAGE / "site" if (_PACKAGE / "site" / "app.py").exists() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one, even if this process dies halfway."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
