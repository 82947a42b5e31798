"""Builds the installed course as `mkdocs build --strict` does, and keeps each page's run.

A downloaded notebook is a page's blocks, with each exercise's starter and check between them. Those cells
run here too, in the page's own names, so that one execution of the course tries the notebooks' code as well.
"""

import pickle
from dataclasses import replace
from itertools import takewhile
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


def plan_for(page):
    """Each step to run, whether it is the page's, and whether it is the notebook's."""
    pairs = [
        (step, cells_for(page, item, step)) for item, step in zip(page.executed, page.steps, strict=True)
    ]
    # A solution box may change the page's names, so the notebook runs to its end before the first.
    shared = list(takewhile(lambda pair: pair[0].kind != "block" or pair[1], pairs))
    plan = []
    for step, cells in shared:
        if step.exercise:
            plan += [(cell, False, True) for cell in cells]
        plan.append((step, True, cells == [step]))
    rest = pairs[len(shared) :]
    plan += [(cell, False, True) for _, cells in rest for cell in cells]
    return plan + [(step, True, False) for step, _ in rest]


def execute_with_the_notebooks_cells(course, page, *arguments, execute=Course.execute):
    plan = plan_for(page)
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
