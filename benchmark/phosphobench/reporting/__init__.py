"""The report and its figures. A plugin builds its sections from the names here."""

from phosphobench.reporting.figure import Choice, Figure
from phosphobench.reporting.sections import Section, Table

__all__ = ["Choice", "Figure", "Section", "Table"]
