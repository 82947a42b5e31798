"""What is sent to the process that executes a page, and what comes back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from dr_lessons.show.exhibits import Exhibit, Listing, Picture


@dataclass(frozen=True)
class Answer:
    """A hidden answer to an exercise. A wrong one has words of the hint that it must get."""

    code: str
    hint: str = ""


@dataclass(frozen=True)
class Exercise:
    starter: str
    check: str
    answers: tuple[Answer, ...] = ()
    in_browser: bool = True


@dataclass(frozen=True)
class Step:
    kind: str  # "block", "num" or "claim"
    code: str
    raises: str = ""  # the name of the error that a block is meant to end in
    exercise: Exercise | None = None  # of which the block is the solution


@dataclass(frozen=True)
class Outcome:
    """A block's output or an expression's value, unless there is an error."""

    output: tuple[str | Exhibit, ...] = ()
    value: float | bool | None = None
    error: str = ""
    error_line: int = 0  # within the block
    skipped: bool = False  # it has not run, or could not because an earlier step failed

    @property
    def text(self) -> str:
        """The output as the page documents it. Figures are pinned beside the page."""
        parts = [part for part in self.output if not isinstance(part, Picture)]
        return "\n".join(part.summary if isinstance(part, Listing) else part.strip("\n") for part in parts)

    @property
    def pictures(self) -> list[Picture]:
        return [part for part in self.output if isinstance(part, Picture)]


class Fields(SimpleNamespace):
    """A dataclass as another page quotes it. If it has a `low` and a `high`, `in` tests that range."""

    def __contains__(self, value: float) -> bool:
        return bool(self.low <= value <= self.high)


@dataclass(frozen=True)
class Run:
    """One outcome for each step of a page, and the variables that other pages may quote."""

    outcomes: tuple[Outcome, ...] = ()
    variables: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def not_yet(cls, steps: Iterable[Step], earlier: Mapping[Step, Outcome] | None = None) -> "Run":
        """A run that has yet to happen. Until it does, unchanged blocks show their `earlier` output."""
        outputs = [(earlier or {}).get(step, Outcome()).output for step in steps]
        return cls(tuple(Outcome(output, skipped=True) for output in outputs))

    @property
    def failed(self) -> bool:
        return any(outcome.error for outcome in self.outcomes)

    @property
    def waiting(self) -> bool:
        return any(outcome.skipped for outcome in self.outcomes) and not self.failed
