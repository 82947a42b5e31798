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


def execute_with_the_notebooks_cells(course, page, *arguments, execute=Course.execute):
    steps = []
    for step in page.steps:
        if exercise := step.exercise:
            steps += [Step("block", exercise.starter), Step("block", checking_code(exercise.check))]
        steps.append(step)
    longer = replace(page)
    vars(longer)["steps"] = tuple(steps)
    run = execute(course, longer, *arguments)

    done = list(zip(steps, run.outcomes, strict=True))
    own = replace(run, outcomes=tuple(out for step, out in done if any(step is each for each in page.steps)))
    cells = [(step.code, out) for step, out in done if step.kind == "block" and not step.exercise]
    (KEPT / page.path.stem).write_bytes(pickle.dumps((own, cells)))
    return own


if __name__ == "__main__":
    KEPT.mkdir()
    Course.execute = execute_with_the_notebooks_cells
    cli(["build", "--strict", "-f", str(shipped_config()), "-d", str(Path("www/course").resolve())])
