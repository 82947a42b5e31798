"""`dr-lessons check`, `accept`, `build` and `serve`."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mkdocs.commands.build import build as build_site
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig

from dr_lessons.files import PACKAGE
from dr_lessons.gate.accept import accept as accept_page
from dr_lessons.gate.course import PAGE_SUFFIXES, conclusion, faults_of
from dr_lessons.gate.numbers import NUMBER
from dr_lessons.site.equations import equation_faults
from dr_lessons.site.plugin import CoursePlugin, course_of
from dr_lessons.site.publishing import INCOMING, replace_site

#: Lists what a build wrote, so that the next one can tell that the folder holds nothing else.
MANIFEST = ".dr-lessons.json"


class CommandError(Exception):
    """Something that the user can put right, said in one line."""


def shipped_config() -> Path:
    """The course in the wheel or, in a checkout, beside the package."""
    packaged = PACKAGE / "course" / "mkdocs.yml"
    return packaged if packaged.is_file() else PACKAGE.parent / "mkdocs.yml"


def _find(pages: list[Path]) -> tuple[MkDocsConfig, list[Path]]:
    """The course that holds the pages, or else the current folder, or else the shipped one."""
    for page in pages:
        if not page.is_file() or page.suffix not in PAGE_SUFFIXES:
            raise CommandError(f"{page} is not a Markdown file")
    paths = [page.parent.resolve() / page.name for page in pages]
    start = paths[0].parent if paths else Path.cwd()
    configs = [folder / "mkdocs.yml" for folder in [start, *start.parents]]
    return load_config(str(next(filter(Path.is_file, configs), shipped_config()))), paths


def _progress(line: str) -> None:
    print(line, file=sys.stderr)


def list_exceptions(pages: list[Path]) -> int:
    config, paths = _find(pages)
    course = course_of(config)
    for page in map(course.read, paths or course.paths()):
        found = [(each.line, f"constant {each.text}") for each in page.inlines if each.kind == "const"]
        found += [(line, f"constant {text}") for fence in page.fences for line, text in fence.constants]
        for line, text in enumerate(page.text.split("\n"), start=1):
            found += [(line, f"tolerance {each[0]}") for each in NUMBER.finditer(text) if each["tolerance"]]
            found += [(line, each) for each in re.findall(r'(?<= )allow="[^"]*"|\btolerance=[\d.]+', text)]
        for line, what in sorted(found):
            print(f"{page.name}:{line}: {what}")
    return 0


def check(pages: list[Path]) -> int:
    """The gate, and then a strict build that is thrown away. Pages that are not named are not executed."""
    config, paths = _find(pages)
    course = course_of(config)
    results, site_faults = course.check(paths, _progress), []
    if isinstance(plugin := config.plugins.get("dr-lessons"), CoursePlugin):
        others = [course.read(path) for path in course.paths() if paths and path not in paths]
        plugin.given = results + course.verify(others, {})
        config.strict = False
        build_site(config)
        results, site_faults = plugin.results[: len(results)], plugin.site_faults
        if paths:
            site_faults = [
                fault for fault in site_faults if fault.file in {each.page.name for each in results}
            ]
        else:
            site_faults += plugin.warnings.faults
    print(conclusion(results, site_faults))
    return 1 if faults_of(results) or site_faults else 0


def accept(pages: list[Path]) -> int:
    config, paths = _find(pages)
    course = course_of(config)
    if course.root.is_relative_to(PACKAGE) and not paths:
        raise CommandError("there is no mkdocs.yml here, and the installed course is never changed")
    mended, left = [], []
    for checked in course.check(paths, _progress):
        accepted = accept_page(checked)
        mended += accepted
        left += [fault for fault in checked.faults if fault not in accepted] + list(equation_faults(checked))
    print(*(["Accepted:", *mended] if mended else ["Nothing to accept."]), sep="\n")
    if left:
        print("Not accepted:", *left, sep="\n")
    return 1 if left else 0


def _mkdocs(command: str, *options: str) -> list[str]:
    return [sys.executable, "-P", "-m", "mkdocs", command, "--config-file", str(shipped_config()), *options]


def serve(address: str) -> int:
    command = _mkdocs("serve", "--dev-addr", address)
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)


def build(folder: Path) -> int:
    """Build elsewhere first, so that a failure leaves the folder as it was."""
    folder = folder.resolve()
    _require_only_our_files(folder)
    with tempfile.TemporaryDirectory() as draft:
        if status := subprocess.call(_mkdocs("build", "--strict", "--site-dir", draft)):
            return status
        (Path(draft) / MANIFEST).write_text(json.dumps(sorted(_contents(Path(draft)))))
        _require_only_our_files(folder)
        replace_site(Path(draft), folder)
    print(f"The course is in {folder}")
    return 0


def _contents(folder: Path) -> Iterator[str]:
    return (path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def _require_only_our_files(folder: Path) -> None:
    if folder.is_file():
        raise CommandError(f"{folder} is a file; name a new or empty folder")
    if folder.is_relative_to(PACKAGE):
        raise CommandError(f"{folder} is inside the installed package; name a folder elsewhere")
    manifest = folder / MANIFEST
    ours = {MANIFEST, *json.loads(manifest.read_text())} if manifest.is_file() else set()
    if stranger := next(
        (path for path in _contents(folder) if path not in ours and not path.startswith(INCOMING)), None
    ):
        raise CommandError(f"{folder} holds {stranger}, which no build wrote; name a new or empty folder")
