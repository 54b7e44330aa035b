"""Reading weights from safetensors files a few rows at a time, so that memory stays small."""

import json
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    dtype: str
    path: str
    offset: int
    size: int

    def rows(self, start: int, count: int) -> NDArray[np.float32]:
        """Up to `count` rows from `start` on."""
        stored_as = np.dtype(_STORED_AS[self.dtype])
        width = math.prod(self.shape[1:])
        count = min(count, self.shape[0] - start)
        offset = self.offset + start * width * stored_as.itemsize
        values = np.fromfile(self.path, stored_as, count * width, offset=offset)
        if self.dtype == "BF16":
            # bfloat16 is the upper half of a float32.
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False).reshape(count, *self.shape[1:])


def tensors_in(path: str) -> Iterator[Tensor]:
    with open(path, "rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(header_size, 10**8)))
    header.pop("__metadata__", None)
    for name, entry in header.items():
        start, end = entry["data_offsets"]
        offset = 8 + header_size + start
        yield Tensor(name, tuple(entry["shape"]), entry["dtype"], path, offset, end - start)
