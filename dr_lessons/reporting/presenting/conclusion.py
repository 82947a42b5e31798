"""The measures together with their answer: all that a summary or a page shows."""

from dataclasses import dataclass, field
from typing import Any

from dr_lessons.reporting.deciding import Decision
from dr_lessons.reporting.measuring.findings import Findings
from dr_lessons.reporting.preparing.table import Table
from dr_lessons.reporting.presenting.answer import answer, headline


@dataclass(frozen=True)
class WithLogs:
    """The other answer, where logs change it. `log` is what to pass to get it in full."""

    log: list[str]
    verdict: str
    answer: str
    k: int


@dataclass(frozen=True, repr=False)
class Conclusion(Findings):
    """`all_rows` is the table with the `far_rows` that the measures leave out, which still get scores."""

    verdict: str
    answer: list[str]
    close: bool
    far_rows: list[int]
    with_logs: WithLogs | None
    source: str
    all_rows: Table = field(compare=False)


def conclusion_fields(decision: Decision, source: str) -> dict[str, Any]:
    """The fields of a `Conclusion`."""
    table, logged = (decision.with_them or decision).findings.table, decision.with_logs
    return vars(decision.findings) | {
        "verdict": decision.verdict,
        "answer": answer(decision),
        "close": decision.runner_up is not None,
        "far_rows": table.lines[table.places[decision.far_rows]].tolist(),
        "with_logs": logged and WithLogs(decision.logs, logged.verdict, headline(logged), logged.findings.k),
        "source": source,
        "all_rows": table,
    }
