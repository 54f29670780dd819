"""The page."""

from phosphobench.plugins.registry import Registry
from phosphobench.results import Result


def render(result: Result, registry: Registry) -> str:
    return "".join(table.head(50).to_html() for table in result.tables.values())
