"""The answer, in a few plain sentences."""

import shlex

from dr_lessons._core.words import counted, listed
from dr_lessons.reporting.deciding import Decision
from dr_lessons.reporting.measuring.findings import Findings
from dr_lessons.reporting.preparing.orientation import layout_question
from dr_lessons.reporting.verdict import SCORE_TOLERANCE, error_left
from dr_lessons.reporting.wording import percent, quoted

_HEADLINES = {
    "noise": "Do not reduce this table: its {kind}columns show no more shared structure than {chance}.",
    "ranks only": "Do not reduce this table as it stands: some of its {kind}columns rise and fall together, "
    "but no component stands out.",
    "raw wins": "Do not reduce this table to {components} to predict {label}: the raw columns score higher.",
    "unsettled": "Do not reduce this table to predict {label} yet: the splits cannot show that {components} "
    "will do.",
    "label needs many": "Do not reduce this table to predict {label}: {components} for {columns} would save "
    "too little.",
    "predicts": "To predict {label}, {components} can stand in for the table's {columns}.",
    "one column": "Do not reduce this table unscaled: the first component is little more than {largest}.",
    "saves little": "Do not reduce this table: {components} for {columns} would save too little.",
    "rebuilds": "This table reduces well: {components} can rebuild its {columns}.",
    "summarizes": "Use {components} to summarize this table, but not to replace its {columns}.",
    "too little": "Do not reduce this table: its {kind}columns share some structure, but too little.",
}
_CHANCE = {
    "independent": "noise does",
    "series": "unrelated series do",
    "groups": "chance gives so few groups",
}


def answer(decision: Decision) -> list[str]:
    """The first sentence is the answer. The others say what it is about, and what it rests on."""
    found = decision.findings
    sentences = [headline(decision)]
    if (model := found.prediction) and not model.predictable:
        sentences.append(
            f"No model here predicts {quoted(model.label)} clearly better than a constant guess."
        )
    if decision.runner_up:
        sentences.append(f'This is a close call: other rows or another seed may give "{decision.runner_up}".')
    if not found.options.transpose and (question := layout_question(found.table)):
        sentences.append(question)
    sentences += [*_far_rows(decision), *_logs(decision), *_scope(found), *_evidence(found), *_model(found)]
    if decision.case == "rebuilds" and not found.prediction:
        sentences.append("What is lost may still matter for a prediction; --label tests that.")
    if redundant := sum(group.redundant for group in found.dependencies):
        tied = listed([quoted(name) for group in found.dependencies for name in group.columns], 5)
        sentences.append(
            f"{counted(redundant, 'column')} can go at no loss: there are exact ties among {tied}."
        )
    if found.rows - found.duplicate_rows < 50:
        sentences.append("With so few rows, weak structure goes unseen and every figure here is rough.")
    return sentences


def headline(decision: Decision) -> str:
    """The verdict as one sentence."""
    found = decision.findings
    kind = "numeric " if found.table.unused_categories and not _has_categories(found) else ""
    numbers = f" ({found.dimensions:,} numbers a row)" if found.dimensions > found.columns_counted else ""
    return _HEADLINES[decision.case].format(
        kind=kind,
        chance=_CHANCE[found.row_structure.kind],
        columns=counted(found.columns_counted, f"{kind}column") + numbers,
        components=counted(found.k, "component"),
        label=quoted(found.prediction.label) if found.prediction else "",
        largest=quoted(found.scaling["unscaled"].largest_column),
    )


def _has_categories(found: Findings) -> bool:
    return len(found.columns_used) > found.columns_counted


def _far_rows(decision: Decision) -> list[str]:
    if not (whole := decision.with_them):
        return []
    names = listed([whole.findings.table.row_name(row) for row in decision.far_rows], 6)
    lie, them = ("lies", "it") if len(decision.far_rows) == 1 else ("lie", "them")
    return [
        f"This leaves out {names}, which {lie} far from all the others: check {them}. With {them}, "
        f"the first component holds {percent(whole.findings.shares[0])} of the variance, and the verdict is "
        f'"{whole.verdict}".'
    ]


def _logs(decision: Decision) -> list[str]:
    if not (logged := decision.with_logs):
        return []
    flags = " ".join(f"--log {shlex.quote(name)}" for name in decision.logs[:4])
    flags += f" and {len(decision.logs) - 4} more" if decision.logs[4:] else ""
    other, found = headline(logged), logged.findings
    held = f" They hold {percent(sum(found.shares[: found.k]))} of the variance." if found.k > 1 else ""
    held = held if logged.verdict != "keep" else ""
    return [f"The columns have long tails, and logs ({flags}) give another answer. {other}{held}"]


def _scope(found: Findings) -> list[str]:
    sentences, rows = [], found.row_structure
    if rows.kind == "groups":
        sentences.append(
            f"The rows come in {rows.groups:,} groups by {quoted(rows.column or '')}, so each group is "
            "held out whole, and the answer is about new groups (--group none turns this off)."
        )
    elif rows.kind == "series":
        order = f"of {quoted(rows.column)}" if rows.column else "of the file"
        sentences.append(
            f"The rows are a series in the order {order}, so whole stretches are held out, and columns "
            "count as related only if their changes are (--time none turns this off)."
        )
    if unused := found.table.unused_categories:
        speaks_of = "the columns used" if _has_categories(found) else "the numeric columns"
        names = listed([quoted(name) for name in unused], 4)
        sentences.append(f"This speaks of {speaks_of} alone; --encode all adds {names}.")
    return sentences


def _evidence(found: Findings) -> list[str]:
    if found.shuffling.k == 0:
        return [
            "No component holds clearly more variance than shuffled columns give.",
            "The test sees only straight-line ties between columns, not curved ones.",
        ]
    holds = "component holds" if found.k == 1 else f"{found.k} components hold"
    kept = f"The first {holds} {percent(sum(found.shares[: found.k]))} of the variance."
    left = f"On held-out rows, the error is {percent(error_left(found))} of what the column means leave"
    if geometry := found.geometry:
        recall = geometry.recall[geometry.ks.index(found.k)]
        left += f", and {percent(recall)} of nearest neighbors stay neighbors"
    return [kept, left + "."]


def _model(found: Findings) -> list[str]:
    if not (model := found.prediction):
        return []
    given, difference = found.options.k, model.judged_minus_raw
    inputs = counted(given, "component") if given else "the components that each split chose"
    sentences = [
        f"The {model.measure} of {model.model} is {model.judged.mean:.3f} on {inputs} and "
        f"{model.raw.mean:.3f} on the raw columns (a difference of {difference.mean:+z.3f}; "
        f"95% interval {difference.low:+z.3f} to {difference.high:+z.3f})."
    ]
    if model.predictable and difference.mean < -SCORE_TOLERANCE:
        keep_up = (k for k, gap in zip(model.ks, model.less_raw, strict=True) if gap.mean >= -SCORE_TOLERANCE)
        if enough := next((k for k in keep_up if k > found.k), None):
            sentences.append(
                f"With {enough} components, it comes within {SCORE_TOLERANCE} of the raw columns."
            )
    return sentences
