"""A page as the gate sees it: what must be executed, and what is documented."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from dr_lessons.gate.answers import parse_answers
from dr_lessons.gate.blocks import QUOTED, Block, find_blocks
from dr_lessons.gate.faults import Fault
from dr_lessons.gate.fences import Fence, find_fences, without_constants
from dr_lessons.gate.loose import IN_TEXT, IN_TITLE, loose_in_code, loose_numbers
from dr_lessons.gate.manuscript import Manuscript
from dr_lessons.gate.prose import Inline, Prose, blank, read_prose
from dr_lessons.gate.steps import Answer, Exercise, Step

#: The endings of the files that stand beside a page, and that the site does not publish.
PINS, ANSWERS = ".figures.txt", ".answers.toml"
FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_JUPYTEXT_HEADER = re.compile(r"^jupyter:\n(?:[ \t].*\n)*", re.MULTILINE)
_TIMINGS = re.compile(r"(?<=<!-- benchmarks -->).*(?=<!-- /benchmarks -->)", re.DOTALL)


@dataclass(frozen=True)
class Page:
    path: Path
    name: str
    text: str
    notebook: bool = False
    fences: list[Fence] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    prose: Prose = field(default_factory=Prose)
    faults: list[Fault] = field(default_factory=list)  # those that show without executing anything
    well_formed: bool = True
    pins: str = ""
    answers: dict[str, tuple[Answer, ...]] = field(default_factory=dict)

    @property
    def inlines(self) -> list[Inline]:
        return self.prose.inlines

    @cached_property
    def executed(self) -> list[Block | Inline]:
        """The blocks and the expressions that use the page's own names, in reading order."""
        local = [inline for inline in self.inlines if inline.expression and not inline.quotes]
        items: list[Block | Inline] = [*self.blocks, *local]
        return sorted(items, key=lambda item: item.start)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """All that the page's results depend on, but for the package and data: no words and no positions."""
        return tuple(map(self._step, self.executed))

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr([self.notebook, self.steps]).encode()).hexdigest()

    @cached_property
    def reads_files(self) -> bool:
        """A page runs in an empty folder, so it finds files only through `data/` or `__file__`."""
        return any(re.search(r"""["'](\./)?data[/"']|\b__file__\b""", step.code) for step in self.steps)

    @property
    def quoted_pages(self) -> set[str]:
        return {stem for inline in self.inlines for stem, _ in inline.quotes}

    def _step(self, item: Block | Inline) -> Step:
        if isinstance(item, Inline):
            return Step(item.kind, item.expression)
        exercise = None
        if item.starter and item.check:
            answers = self.answers.get(item.name, ())
            exercise = Exercise(item.starter.body, item.check.body, answers, item.in_browser)
        return Step("block", item.code.body, item.code.options.get("raises", ""), exercise)


def read_page(path: Path, name: str, *, timings: bool = False) -> Page:
    """Parse a file, with those beside it; `name` is what faults call it."""
    try:
        text, pins, answers = (
            each.read_text(encoding="utf-8-sig") if each.exists() else ""
            for each in (path, path.with_suffix(PINS), path.with_suffix(ANSWERS))
        )
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return Page(path, name, "", faults=[Fault(name, line, "save this page as UTF-8")], well_formed=False)
    return _with_side_files(text, pins, answers, path, name, timings)


@lru_cache(maxsize=256)  # a preview reads every page at each edit
def _with_side_files(text: str, pins: str, answers: str, path: Path, name: str, timings: bool) -> Page:
    page = replace(parse_page(text, path, name, timings=timings), pins=pins)
    try:
        return replace(page, answers=parse_answers(answers, [b.name for b in page.blocks if b.name]))
    except ValueError as error:
        return replace(page, faults=[*page.faults, Fault(name, 1, f"{path.stem}{ANSWERS}: {error}")])


def parse_page(text: str, path: Path, name: str, *, timings: bool = False) -> Page:
    """With `timings`, a generated region of benchmark results is not read, since timings are never pinned."""
    page, prose, notebook = Manuscript(name, text), text, False

    def report(lines_above: int, found: Iterable[tuple[int, str]]) -> None:
        page.faults += [Fault(name, lines_above + line, message) for line, message in found]

    if front := FRONT_MATTER.match(text):
        notebook = _JUPYTEXT_HEADER.search(front[0]) is not None
        report(0, loose_numbers(_JUPYTEXT_HEADER.sub(lambda h: re.sub(".", "", h[0]), front[0]), IN_TITLE))
        prose = blank(prose, [front.span()], "\n")
    if timings and (region := _TIMINGS.search(text)):
        prose = blank(prose, [region.span()], "\n")

    fences = list(find_fences(page))
    blocks = find_blocks(page, fences, notebook=notebook)
    for fence in fences:
        report(fence.line - 1, loose_numbers(fence.options.get("title", ""), IN_TITLE))
        if fence.language in QUOTED:
            report(fence.line, loose_numbers(without_constants(fence.written), IN_TEXT))
        elif fence.language == "python":
            report(fence.line, loose_in_code(fence.written))
    code = "\n".join(fence.body for fence in fences if fence.language == "python")
    found = read_prose(page, blank(prose, [(fence.start, fence.end) for fence in fences], "\n"), code)
    return Page(path, name, text, notebook, fences, blocks, found, page.faults, page.well_formed)
