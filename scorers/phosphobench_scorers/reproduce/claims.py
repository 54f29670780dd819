"""A published figure beside ours."""

from dataclasses import dataclass

CHALLENGE = "Hill et al. 2016"
LEADERBOARD = "challenge leaderboard"
STUDY = "Hill, Nesser et al. 2017"


@dataclass(frozen=True)
class Claim:
    claim: str
    source: str
    published: float | str
    ours: float | str | None
    """None if the public files can't give it."""
    tolerance: float = 0.0
    """Half a unit of the published figure's last digit, unless the note says otherwise."""
    note: str = ""

    @property
    def status(self) -> str:
        if self.ours is None:
            return "unavailable"
        if isinstance(self.published, str) or isinstance(self.ours, str):
            return "match" if self.published == self.ours else "differs"
        return "match" if abs(self.ours - self.published) <= self.tolerance else "differs"

    def row(self) -> dict[str, object]:
        return {
            "claim": self.claim,
            "source": self.source,
            "published": _text(self.published),
            "ours": _text(self.ours),
            "tolerance": self.tolerance,
            "status": self.status,
            "note": self.note,
        }


def _text(value: float | str | None) -> str:
    return value or "" if isinstance(value, str | None) else f"{value:.7g}"


def unavailable(claim: str, published: float | str, lacking: str, source: str = CHALLENGE) -> Claim:
    return Claim(claim, source, published, None, note=f"It needs {lacking}, which the public files lack.")
