"""A finished report, and the forms that it can take."""

import html
import json
from dataclasses import asdict, dataclass, fields
from typing import Any

import pandas as pd

from dr_lessons.reporting.options import as_texts
from dr_lessons.reporting.preparing.saving import fit_to_json
from dr_lessons.reporting.presenting.conclusion import Conclusion
from dr_lessons.reporting.presenting.summary import summary_text
from dr_lessons.reporting.reading import Readable


@dataclass(frozen=True, repr=False)
class Report(Conclusion):
    """The course's measures of one table. Print it for a summary; a notebook shows the whole page.

    The fields are those of the JSON, and are listed in [The report](../manual/report.md).
    """

    def scores(self) -> pd.DataFrame:
        """Each row's id or name (or its number, from 1), its label, and its components c0, c1, ..."""
        return self.fit.scores(self.all_rows)

    def transform(self, table: Readable, *, missing: object = (), **reading: str | None) -> pd.DataFrame:
        """The scores of new rows on this report's components. Nothing is learned from them.

        The columns may come in any order. Missing cells and unseen categories are filled, and the
        result's `attrs["notes"]` says what was done. `missing`, `decimal`, `separator`, `encoding` and
        `sheet` are as for `report`.

        Raises:
            TableError: If a column is absent, or a cell cannot be read.
        """
        scores, notes = self.fit.apply(table, as_texts(missing), **reading)
        scores.attrs["notes"] = notes
        return scores

    def to_fit_json(self) -> str:
        """The text that `--save` writes, and `dr-lessons apply` reads."""
        return fit_to_json(self.fit)

    def to_dict(self) -> dict[str, Any]:
        """Every field but the table and the fit, as plain lists, dictionaries and numbers."""
        return json.loads(self.to_json())

    def to_json(self) -> str:
        """The text that `--json` prints."""
        plain = {item.name: getattr(self, item.name) for item in fields(self) if item.compare}
        answer_first = {"verdict": self.verdict, "answer": self.answer} | plain
        return json.dumps(answer_first, indent=2, allow_nan=False, default=asdict)

    def to_text(self, width: int = 78) -> str:
        """The summary that the command prints, in lines of at most `width` characters."""
        return summary_text(self, width)

    def to_html(self, course_url: str | None = None) -> str:
        """One self-contained page. It names the lessons, and links to them if given the course's address."""
        from dr_lessons.reporting.presenting.page import render  # Matplotlib is slow to load.

        return render(self, course_url)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        return f'<iframe title="Report" srcdoc="{page}" style="width:100%;height:40rem;border:0"></iframe>'
