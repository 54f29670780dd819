"""The data model as JSON and NumPy arrays in one `.npz` file, with no pickles.

Run folders depend on the names in `_RECORDS` and on those classes' fields. A new field needs a
default; any other change needs a new `FORMAT_VERSION` and a migration.
"""

import dataclasses
import functools
import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phosphobench.model.context import Context, Request
from phosphobench.model.dataset import Dataset, Published
from phosphobench.model.gold import Block, CourseGold, DescendantGold, EdgeGold
from phosphobench.model.measurements import Measurements

FORMAT_VERSION = 1
_LONGEST_COLUMN_IN_JSON = 1000
_RECORDS: dict[str, Any] = {
    record.__name__: record
    for record in (
        Block,
        Context,
        CourseGold,
        Dataset,
        DescendantGold,
        EdgeGold,
        Measurements,
        Published,
        Request,
    )
}


class _Encoder:
    """Arrays are named by their content, so that one that many contexts share is stored once."""

    def __init__(self) -> None:
        self.arrays: dict[str, np.ndarray[Any, Any]] = {}
        self._frames: dict[int, dict[str, Any]] = {}

    def encode(self, value: Any) -> Any:
        if value is None or isinstance(value, str | bool | int | float):
            return value
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Path):
            return str(value)
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, pd.DataFrame):
            if id(value) not in self._frames:
                self._frames[id(value)] = {"frame": self._frame(value)}
            return self._frames[id(value)]
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": [self.encode(item) for item in value]}
        if isinstance(value, Mapping):
            return {"map": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if _RECORDS.get(type(value).__name__) is type(value):
            fields = {f.name: self.encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
            return {"record": [type(value).__name__, fields]}
        raise TypeError(f"a {type(value).__name__} can't be stored")

    def _array(self, array: np.ndarray[Any, Any]) -> dict[str, str]:
        if array.dtype.hasobject:
            raise TypeError("an array of objects can't be stored")
        array = np.asarray(array, order="C")
        digest = hashlib.sha256(f"{array.dtype.str}{array.shape}".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
        self.arrays[name := digest.hexdigest()[:32]] = array
        return {"array": name}

    def _frame(self, frame: pd.DataFrame) -> dict[str, Any]:
        plain_index = frame.index.equals(pd.RangeIndex(len(frame)))
        tree = {"index": None if plain_index else frame.index.tolist(), "columns": frame.columns.tolist()}
        if set(frame.dtypes.to_numpy()) <= {np.dtype(float)}:
            return {**tree, "matrix": self._array(frame.to_numpy(float))}
        return {**tree, "cells": [[str(column.dtype), self._column(column)] for _, column in frame.items()]}

    def _column(self, column: pd.Series) -> Any:
        if len(column) > _LONGEST_COLUMN_IN_JSON and column.dtype == np.float64:
            return self._array(column.to_numpy())
        if len(column) > _LONGEST_COLUMN_IN_JSON and column.dtype == "str":
            codes, texts = column.factorize(use_na_sentinel=False)
            codes = codes.astype(np.min_scalar_type(len(texts)))
            return {"coded": [texts.to_numpy(object, na_value=None).tolist(), self._array(codes)]}
        return column.to_numpy(object, na_value=None).tolist()


class _Decoder:
    """Contexts share their priors and their nodes, so each frame and index is made once."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._arrays = arrays
        self._labels = functools.lru_cache(None, typed=True)(lambda *labels: pd.Index(labels))
        self._matrix = functools.cache(self._new_matrix)

    def decode(self, tree: Any) -> Any:
        if isinstance(tree, list):
            return [self.decode(item) for item in tree]
        if not isinstance(tree, dict):
            return tree
        match next(iter(tree.items())):
            case "array", name:
                return self._arrays[name]
            case "coded", [texts, codes]:
                return pd.array(texts, "str").take(self.decode(codes).astype(int))
            case "tuple", items:
                return tuple(self.decode(items))
            case "map", pairs:
                return {self.decode(key): self.decode(item) for key, item in pairs}
            case "record", [name, fields]:
                return _RECORDS[name](**{key: self.decode(item) for key, item in fields.items()})
            case "frame", {"matrix": matrix, "index": index, "columns": columns}:
                return self._matrix(matrix["array"], index and tuple(index), tuple(columns))
            case "frame", {"cells": cells, "index": index, "columns": columns}:
                data = {
                    name: pd.array(values if isinstance(values, list) else self.decode(values), dtype)
                    for name, (dtype, values) in zip(columns, cells, strict=True)
                }
                return pd.DataFrame(data, index=index, copy=False)
        raise ValueError(f"unknown entry {next(iter(tree))!r}")

    def _new_matrix(self, name: str, index: tuple[Any, ...] | None, columns: tuple[Any, ...]) -> pd.DataFrame:
        rows = None if index is None else self._labels(*index).view()
        return pd.DataFrame(self._arrays[name], index=rows, columns=self._labels(*columns).view())


def digest(value: Any) -> str:
    """A SHA-256 of the content."""
    return hashlib.sha256(json.dumps(_Encoder().encode(value), default=_plain).encode()).hexdigest()


def dumps(value: Any) -> bytes:
    encoder, buffer = _Encoder(), io.BytesIO()
    tree = json.dumps(encoder.encode(value), default=_plain).encode()
    np.savez(buffer, allow_pickle=False, tree=np.frombuffer(tree, np.uint8), **encoder.arrays)
    return buffer.getvalue()


def load(path: Path) -> Any:
    """What `dumps` wrote. Raises `ValueError` if the file is damaged, `OSError` if it can't be read."""
    with path.open("rb") as file:
        try:
            with np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            return _Decoder(arrays).decode(json.loads(arrays["tree"].tobytes()))
        except Exception as error:  # zipfile, zlib, NumPy and json each have their own
            raise ValueError(f"damaged file ({error})") from error


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)
