"""Which epochs keep their logits and embeddings, within a budget of bytes."""

from typing import TYPE_CHECKING

import numpy as np

from pumgnn.projection import steady_pca
from pumgnn.settings import Settings

if TYPE_CHECKING:
    from pumgnn.loop import Progress

_LOGIT_BYTES = 16 << 20
_EMBEDDING_BYTES = 40 << 20
_FRAMES = 30
_FLOAT16_MAX = 65_000


class Recorder:
    def __init__(self, n_nodes: int, settings: Settings) -> None:
        epochs = settings.epochs
        frames = int(np.clip(_EMBEDDING_BYTES // (2 * n_nodes * settings.width), 2, _FRAMES))
        # Closer together at the start, where the embedding moves most.
        spaced = np.linspace(0, 1, frames) ** 1.7 * (epochs - 1) + 1
        self._frames = set(spaced.round().astype(int).tolist())
        self._logit_stride = -(-2 * n_nodes * epochs // _LOGIT_BYTES)
        self._last_pca: np.ndarray | None = None

    def views(self, progress: "Progress") -> dict[str, np.ndarray]:
        views = {}
        is_frame = progress.epoch in self._frames
        if is_frame or progress.epoch % self._logit_stride == 0:
            views["logits"] = progress.logits.clip(-_FLOAT16_MAX, _FLOAT16_MAX).astype(np.float16)
        if is_frame:
            embedding = progress.embedding()
            embedding = embedding / (np.abs(embedding).max() or 1)
            self._last_pca = steady_pca(embedding, progress.logits, self._last_pca)
            views["embedding"] = embedding.astype(np.float16)
            views["pca"] = self._last_pca.astype(np.float16)
        return views
