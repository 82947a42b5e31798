"""Builds the installed course as `mkdocs build --strict` does, and keeps each page's run.

A downloaded notebook is a page's blocks, with each exercise's starter and check between them. Those cells
run here too, in the page's own names, so that one execution of the course tries the notebooks' code as well.
"""

import pickle
from dataclasses import replace
from pathlib import Path

from mkdocs.__main__ import cli

from dr_lessons.gate.course import Course
from dr_lessons.gate.steps import Step
from dr_lessons.site.commands import shipped_config
from dr_lessons.site.notebooks import checking_code

KEPT = Path("runs").resolve()


def is_in_a_solution(page, block):
    depth = len(block.code.prefix)
    for line in reversed(page.text[: block.start].splitlines()):
        if line.strip() and (indent := len(line) - len(line.lstrip())) < depth:
            if line.lstrip().startswith("??? solution"):
                return True
            depth = indent
    return False


def cells_for(page, item, step):
    """The steps that the notebook has in this one's place."""
    if exercise := step.exercise:
        return [Step("block", exercise.starter), Step("block", checking_code(exercise.check))]
    return [step] if step.kind == "block" and not is_in_a_solution(page, item) else []


def execute_with_the_notebooks_cells(course, page, *arguments, execute=Course.execute):
    cells = [cells_for(page, *pair) for pair in zip(page.executed, page.steps, strict=True)]
    plan, notebook_is_done = [], False  # each step, whether it is the page's, and whether the notebook's
    for place, step in enumerate(page.steps):
        is_cell = cells[place] == [step] and not notebook_is_done
        if not (notebook_is_done or is_cell):
            # A solution box may change the page's names, so the notebook runs to its end before the first.
            notebook_is_done = step.kind == "block" and not step.exercise
            due = cells[place:] if notebook_is_done else [cells[place]]
            plan += [(cell, False, True) for group in due for cell in group]
        plan.append((step, True, is_cell))
    longer = replace(page)
    vars(longer)["steps"] = tuple(step for step, _, _ in plan)
    run = execute(course, longer, *arguments)

    done = list(zip(plan, run.outcomes, strict=True))
    own = replace(run, outcomes=tuple(outcome for (_, is_own, _), outcome in done if is_own))
    ran = [(step.code, outcome) for (step, _, is_cell), outcome in done if is_cell]
    (KEPT / page.path.stem).write_bytes(pickle.dumps((own, ran)))
    return own


if __name__ == "__main__":
    KEPT.mkdir()
    Course.execute = execute_with_the_notebooks_cells
    cli(["build", "--strict", "-f", str(shipped_config()), "-d", str(Path("www/course").resolve())])
