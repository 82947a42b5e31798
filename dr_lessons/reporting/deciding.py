"""Checking that a verdict does not hang on a few rows or on skew, by measuring again without them."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from dr_lessons.reporting.limits import MIN_ROWS, TableError
from dr_lessons.reporting.measuring.findings import Findings, measure
from dr_lessons.reporting.measuring.splits import Track
from dr_lessons.reporting.options import Options
from dr_lessons.reporting.preparing.far_rows import far_rows
from dr_lessons.reporting.preparing.logs import logs_to_try, with_logs
from dr_lessons.reporting.preparing.table import Table
from dr_lessons.reporting.verdict import VERDICTS, decide

_SWAY = 0.1
"""Two answers differ if their first shares, or their models' scores, do by more than this."""


@dataclass(frozen=True)
class Decision:
    """Measures and their verdict.

    Attributes:
        case: The rule that decided.
        runner_up: The other verdict, if this one is close.
        far_rows: The table's rows that the measures leave out.
        with_them: The decision with those rows.
        logs, with_logs: The columns whose logs change the answer, and that other answer.
    """

    findings: Findings
    case: str
    runner_up: str | None
    far_rows: list[int] = field(default_factory=list)
    with_them: "Decision | None" = None
    logs: list[str] = field(default_factory=list)
    with_logs: "Decision | None" = None

    @property
    def verdict(self) -> str:
        """One of "reduce", "summarize" and "keep"."""
        return VERDICTS[self.case]


def assess(table: Table, options: Options, track: Track) -> Decision:
    """The decision on a table, with the one on its logs where that differs."""
    decision = _without_far_rows(table, options, track)
    if not options.log and (logs := logs_to_try(table)):
        with suppress(TableError):  # A given k may be too large for the logs.
            logged = _without_far_rows(with_logs(table, logs), options, track)
            is_same = (logged.case, logged.findings.k) == (decision.case, decision.findings.k)
            if not is_same and _differ(decision, logged, is_close=bool(logged.runner_up)):
                return replace(decision, logs=logs, with_logs=logged)
    return decision


def _without_far_rows(table: Table, options: Options, track: Track) -> Decision:
    whole = _decide(table, options, track)
    if 0 < len(far := far_rows(table)) <= len(table.X) - MIN_ROWS:
        with suppress(TableError):  # The other rows may be too few, or too much alike, to measure.
            rest = _decide(table.without_rows(far), options, track)
            if _differ(whole, rest, is_close=bool(whole.runner_up and rest.runner_up)):
                return replace(rest, far_rows=far.tolist(), with_them=whole)
    return whole


def _decide(table: Table, options: Options, track: Track) -> Decision:
    findings = measure(table, options, track)
    return Decision(findings, *decide(findings))


def _differ(first: Decision, second: Decision, *, is_close: bool) -> bool:
    """Whether the answers differ by more than a close verdict may by itself."""
    if first.verdict != second.verdict and not is_close:
        return True
    a, b = first.findings, second.findings
    if a.prediction and b.prediction and abs(a.prediction.raw.mean - b.prediction.raw.mean) > _SWAY:
        return True
    if first.case in ("noise", "ranks only") and second.case in ("noise", "ranks only"):
        return False
    k = min(a.k, b.k)
    return bool(np.abs(np.cumsum(a.shares[:k]) - np.cumsum(b.shares[:k])).max() > _SWAY)
