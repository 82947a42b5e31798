"""Everything that a page documents, against one run of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from dr_lessons._core.words import counted, listed
from dr_lessons.gate.blocks import Block
from dr_lessons.gate.expressions import evaluate
from dr_lessons.gate.faults import Edit, Fault
from dr_lessons.gate.loose import loose_in_code
from dr_lessons.gate.numbers import PRINTED, Written, over_the_cap
from dr_lessons.gate.outputs import compare_output
from dr_lessons.gate.page import Page
from dr_lessons.gate.pins import compare_pins
from dr_lessons.gate.prose import QUOTE, Inline
from dr_lessons.gate.steps import Outcome, Run
from dr_lessons.show.exhibits import Listing

_NOT_FINITE = re.compile(r"\b(nan|inf|infinity)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Checked:
    page: Page
    outcomes: dict[int, Outcome]  # by the offset at which the block or the inline value starts
    faults: list[Fault]
    failed: bool  # some code did not run, so no value of this page can be trusted

    @property
    def waiting(self) -> bool:
        """Whether the page, or one that it quotes, has yet to be executed."""
        return not self.failed and any(outcome.skipped for outcome in self.outcomes.values())

    @property
    def tally(self) -> Counter[str]:
        """How many tables, figures, numbers and claims were verified."""
        tally = Counter(dict.fromkeys(["table", "figure", "number", "claim"], 0))
        tally.update(
            {"num": "number"}.get(each.kind, each.kind) for each in self.page.inlines if each.expression
        )
        for outcome in self.outcomes.values():
            tally["table"] += sum(line.startswith("|-") for line in outcome.text.splitlines())
            tally["number"] += sum(len(PRINTED.findall(p)) for p in outcome.output if isinstance(p, str))
            tally["figure"] += len(outcome.pictures)
        return tally


def spell_out(tally: Mapping[str, int]) -> str:
    """Such as "2 tables, 1 figure and 40 numbers"."""
    return listed([counted(count, noun) for noun, count in tally.items() if count]) or "nothing"


def verify(page: Page, run: Run, others: Mapping[str, Run]) -> Checked:
    """Compare a page with its run. `others` has the runs of the pages that it quotes, by file stem."""
    outcomes = {item.start: outcome for item, outcome in zip(page.executed, run.outcomes, strict=True)}
    outcomes |= {inline.start: _quoted(inline, others) for inline in page.inlines if inline.quotes}
    failed = any(outcomes[block.start].error for block in page.blocks)
    faults = list(page.faults)
    for block in page.blocks:
        faults += _block_faults(page.name, block, outcomes[block.start])
    for inline in page.inlines:
        if inline.expression:
            faults += _inline_faults(page.name, inline, outcomes[inline.start])
    if not (failed or run.waiting):
        faults += _figure_faults(page, outcomes)
    return Checked(page, outcomes, sorted(faults, key=lambda fault: fault.line), failed)


def _quoted(inline: Inline, others: Mapping[str, Run]) -> Outcome:
    names = {}
    for stem, variable in inline.quotes:
        if stem not in others:
            return Outcome(error=f"there must be exactly one page named {stem}.md")
        if (run := others[stem]).waiting:
            return Outcome(skipped=True)
        if run.failed:
            return Outcome(error=f"the page {stem}.md failed")
        if variable not in run.variables:
            return Outcome(error=f"{stem}.md has no number or short list named {variable}")
        names[_identifier(stem, variable)] = run.variables[variable]
    expression = QUOTE.sub(lambda quote: _identifier(quote[1], quote[2]), inline.expression)
    try:
        return Outcome(value=evaluate(inline.kind, expression, names))
    except Exception as error:
        return Outcome(error=f"{type(error).__name__}: {error}")


def _identifier(stem: str, variable: str) -> str:
    return f"{stem.replace('-', '_')}__{variable}"


def _block_faults(name: str, block: Block, outcome: Outcome) -> Iterator[Fault]:
    line = block.code.line
    if outcome.error:
        yield Fault(name, line + outcome.error_line, f"the block failed: {outcome.error}")
    elif problem := _not_finite(block, outcome.text):
        yield Fault(name, line, f"the output {problem}", live=outcome.text)
    elif not outcome.skipped:
        yield from compare_output(name, block, outcome.text)
    for listing in outcome.output:
        if isinstance(listing, Listing):
            yield from (Fault(name, line, f"in {listing.path}, {m}") for _, m in loose_in_code(listing.code))


def _figure_faults(page: Page, outcomes: Mapping[int, Outcome]) -> list[Fault]:
    figures = [
        (block, picture.summary) for block in page.blocks for picture in outcomes[block.start].pictures
    ]
    unfit = [
        Fault(page.name, block.code.line, f"a figure {problem}")
        for block, summary in figures
        if (problem := _not_finite(block, summary))
    ]
    return unfit or compare_pins(page, [(block.code.line, summary) for block, summary in figures])


def _not_finite(block: Block, text: str) -> str | None:
    for word in _NOT_FINITE.findall(text):
        if (kind := word[:3].lower()) not in block.code.options.get("allow", ""):
            return f'holds {word}; if that is meant, add allow="{kind}" to the fence'
    return None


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
