"""Everything that a page documents, against one run of it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from dr_lessons.gate.exhibits import Picture
from dr_lessons.gate.expressions import evaluate
from dr_lessons.gate.faults import Edit, Fault
from dr_lessons.gate.fences import Block
from dr_lessons.gate.numbers import LOOSE, NUMBER, Written, over_the_cap
from dr_lessons.gate.outputs import compare_output
from dr_lessons.gate.page import Page
from dr_lessons.gate.prose import QUOTE, Inline
from dr_lessons.gate.steps import Outcome, Run


@dataclass(frozen=True)
class Checked:
    page: Page
    outcomes: dict[int, Outcome]  # by the offset at which the block or the inline value starts
    faults: list[Fault]
    failed: bool  # some code did not run, so no value of this page can be trusted

    @property
    def tally(self) -> Counter[str]:
        """How many tables, figures, numbers and claims were verified."""
        tally = Counter(dict.fromkeys(["table", "figure", "number", "claim"], 0))
        tally.update(
            {"num": "number"}.get(each.kind, each.kind) for each in self.page.inlines if each.expression
        )
        for part in (part for outcome in self.outcomes.values() for part in outcome.output):
            if isinstance(part, str):
                tally["table"] += sum(line.startswith("|-") for line in part.splitlines())
                tally["number"] += len(NUMBER.findall(part))
            tally["figure"] += isinstance(part, Picture)
        return tally


def describe(tally: Mapping[str, int]) -> str:
    """Such as "2 tables, 1 figure and 40 numbers"."""
    parts = [f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in tally.items() if count]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or "nothing"


def verify(page: Page, run: Run, others: Mapping[str, Run]) -> Checked:
    """Compare a page with its run. `others` has the runs of the pages that it quotes, by file stem."""
    outcomes = {item.start: outcome for item, outcome in zip(page.executed, run.outcomes, strict=True)}
    outcomes |= {inline.start: _quoted(inline, others) for inline in page.inlines if inline.quotes}
    faults = list(page.faults)
    for block in page.blocks:
        faults += _block_faults(page.name, block, outcomes[block.start])
    for inline in page.inlines:
        if inline.expression:
            faults += _inline_faults(page.name, inline, outcomes[inline.start])
    failed = any(outcomes[block.start].error for block in page.blocks)
    return Checked(page, outcomes, sorted(faults, key=lambda fault: fault.line), failed)


def _quoted(inline: Inline, others: Mapping[str, Run]) -> Outcome:
    names = {}
    for stem, variable in inline.quotes:
        if stem not in others:
            return Outcome(error=f"there must be exactly one page named {stem}.md")
        if others[stem].failed:
            return Outcome(error=f"the page {stem}.md failed")
        if variable not in others[stem].variables:
            return Outcome(error=f"{stem}.md has no number or short list named {variable}")
        names[_identifier(stem, variable)] = others[stem].variables[variable]
    expression = QUOTE.sub(lambda quote: _identifier(quote[1], quote[2]), inline.expression)
    try:
        return Outcome(value=evaluate(inline.kind, expression, names))
    except Exception as error:
        return Outcome(error=f"{type(error).__name__}: {error}")


def _identifier(stem: str, variable: str) -> str:
    return f"{stem.replace('-', '_')}__{variable}"


def _block_faults(name: str, block: Block, outcome: Outcome) -> Iterator[Fault]:
    if outcome.error:
        yield Fault(name, block.code.line + outcome.error_line, f"the block failed: {outcome.error}")
    elif not outcome.skipped:
        yield from compare_output(name, block, outcome.text)
    for part in outcome.output:
        if isinstance(part, Picture) and (number := LOOSE.search(part.alt)):
            yield Fault(name, block.code.line, f"alt text cannot bind {number[0]}: move it to the caption")


def _inline_faults(name: str, inline: Inline, outcome: Outcome) -> Iterator[Fault]:
    if outcome.error:
        yield Fault(name, inline.line, f"`{inline.expression}` failed: {outcome.error}")
    elif outcome.value is None:
        return
    elif inline.kind == "claim":
        if not outcome.value:
            words = " ".join(inline.text.split())
            yield Fault(
                name, inline.line, "a claim is false", f'"{words}"', f"`{inline.expression}` is False"
            )
    else:
        documented = Written.parse(inline.text)
        live = documented.spell(outcome.value)
        if documented.oversized:
            yield Fault(name, inline.line, over_the_cap(inline.text))
        if not documented.admits(live):
            fix = Edit(inline.text_start, inline.text_start + len(documented.text), live.text)
            yield Fault(name, inline.line, f"`{inline.expression}` drifted", documented.text, live.text, fix)
