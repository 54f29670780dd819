"""The exceptions that users see, and the wording of "no such name"."""

import difflib
from collections.abc import Iterable

_MOST_CHOICES_LISTED = 25


class InputError(Exception):
    """A file, name or option is wrong. The message names the place and the cause."""


class Unsupported(Exception):
    """Raised by a method whose needs the data does not meet. The job is listed as skipped."""


def listing(names: Iterable[str], most: int = 6) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def unknown(kind: str, name: str, choices: Iterable[str], *, place: str = "") -> InputError:
    """The error for a name that is not among `choices`, with the nearest one."""
    by_folded = {choice.casefold(): choice for choice in choices}
    brief = len(by_folded) > _MOST_CHOICES_LISTED
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.0 if brief else 0.5)
    message = f"{place + ': ' if place else ''}unknown {kind} {name!r}."
    if nearest:
        message += f" The nearest name is {by_folded[nearest[0]]!r}."
    if not by_folded:
        message += " There are none."
    elif not brief:
        message += f" Choose from: {', '.join(by_folded.values())}."
    return InputError(message)


def resolve(kind: str, name: str, choices: Iterable[str], *, place: str = "") -> str:
    """The choice that `name` means, whatever its letter case."""
    choices = list(choices)
    for choice in choices:
        if choice.casefold() == name.strip().casefold():
            return choice
    raise unknown(kind, name, choices, place=place)
