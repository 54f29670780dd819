"""The page's template, style and script, and the charts that are written in Vega."""

import contextlib
import json
from importlib import metadata, resources
from typing import Any

from phosphobench.storage import cache, codec


def text(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")


def spec(name: str) -> dict[str, Any]:
    return dict(json.loads(text(name)))


def vega_bundle() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script. Bundling takes over a second, so it is cached."""
    key = codec.digest(["vega bundle", metadata.version("vl-convert-python")])
    if (bundle := cache.get(key)) is None:
        import vl_convert

        bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
        with contextlib.suppress(OSError):  # only time is lost
            cache.put(key, bundle)
    return str(bundle)
