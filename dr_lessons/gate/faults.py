"""What the gate finds wrong, and the change that would mend it."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Edit:
    """New text for a stretch of a page, by character offsets."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class NewPins:
    """New text for the whole file that pins a page's figures."""

    text: str


@dataclass(frozen=True)
class Fault:
    """One reason to fail. Only drift has a `fix`."""

    file: str
    line: int
    message: str
    documented: str | None = None
    live: str | None = None
    fix: Edit | NewPins | None = None

    @property
    def detail(self) -> str:
        sides = {"documented": self.documented, "live": self.live}
        shown = {side: text for side, text in sides.items() if text is not None}
        if any("\n" in text for text in shown.values()):
            return self.message + "".join(f"\n{side}:\n{text}" for side, text in shown.items())
        return ", ".join([self.message, *(f"{side} {text}" for side, text in shown.items())])

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: " + self.detail.replace("\n", "\n    ")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
