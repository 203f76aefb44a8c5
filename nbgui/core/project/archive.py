"""Arrays and labels as members of a ZIP archive, in pieces small enough for progress and Stop."""

import json
from typing import Any
from zipfile import ZipFile, ZipInfo

import msgspec
import numpy as np
from numpy.typing import NDArray

from nbgui.core.work import Progress

FLOATS = np.dtype("<f8")
INTS = np.dtype("<i4")
BYTES_AT_ONCE = 1 << 22
LABELS_A_LINE = 20_000

Content = NDArray[Any] | tuple[str, ...]


class Members:
    """Collects what is to be stored. What several tables share is stored once."""

    def __init__(self) -> None:
        self._named: dict[int, tuple[str, Content]] = {}

    def add(self, content: Content) -> str:
        ending = "jsonl" if isinstance(content, tuple) else "f64" if content.dtype.kind == "f" else "i32"
        return self._named.setdefault(id(content), (f"data/{len(self._named)}.{ending}", content))[0]

    def write(self, archive: ZipFile, progress: Progress) -> None:
        for done, (name, content) in enumerate(self._named.values()):
            with archive.open(ZipInfo(name), "w", force_zip64=True) as member:
                if isinstance(content, tuple):
                    for start in range(0, len(content), LABELS_A_LINE):
                        progress(done / len(self._named))
                        member.write(json.dumps(content[start : start + LABELS_A_LINE]).encode() + b"\n")
                    continue
                stored = np.ascontiguousarray(content, FLOATS if content.dtype.kind == "f" else INTS)
                raw = stored.ravel().view(np.uint8).data
                for start in range(0, len(raw), BYTES_AT_ONCE):
                    progress(done / len(self._named))
                    member.write(raw[start : start + BYTES_AT_ONCE])


class MemberReader:
    """Raises ValueError or KeyError for a member that is not what it should be."""

    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self._archive, self._progress = archive, progress
        self._arrays: dict[tuple[str, str], NDArray[Any]] = {}
        self._labels: dict[str, tuple[str, ...]] = {}

    def array(self, name: str, dtype: np.dtype[Any]) -> NDArray[Any]:
        if (name, dtype.kind) not in self._arrays:
            raw = np.empty(self._archive.getinfo(name).file_size, dtype=np.uint8)
            with self._archive.open(name) as member:
                for start in range(0, len(raw), BYTES_AT_ONCE):
                    self._report()
                    raw[start : start + BYTES_AT_ONCE].data[:] = member.read(BYTES_AT_ONCE)
            self._arrays[name, dtype.kind] = raw.view(dtype)
        return self._arrays[name, dtype.kind]

    def labels(self, name: str) -> tuple[str, ...]:
        if name not in self._labels:
            labels: list[str] = []
            with self._archive.open(name) as member:
                for line in member:
                    self._report()
                    labels += msgspec.convert(json.loads(line), list[str])
            self._labels[name] = tuple(labels)
        return self._labels[name]

    def _report(self) -> None:
        self._progress((len(self._arrays) + len(self._labels)) / len(self._archive.filelist))
