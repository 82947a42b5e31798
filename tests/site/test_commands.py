import re

import pytest

from dr_lessons.cli import main
from dr_lessons.site import commands
from tests.sites import CONFIG, ROOT, block


def test_check_runs_only_the_pages_named_and_builds_nothing(site):
    site.write("good.md", block("print(1)", "1"))
    site.write("bad.md", block("print(1)", "2"))
    assert site.command("check", "docs/good.md").returncode == 0
    everything = site.command("check")
    assert everything.returncode == 1
    assert "docs/bad.md:6: a printed value drifted, documented 2, live 1" in everything.stdout
    assert not site.output.exists()


def test_check_lists_constants_and_tolerances(site):
    site.write("index.md", "In `#!const 1901`.\n\nIt is `#!num 0.51±0.02 = x`.")
    listed = site.command("check", "--list").stdout
    assert listed == "docs/index.md:1: constant 1901\ndocs/index.md:3: tolerance 0.51±0.02\n"


def test_a_missing_page_is_one_clear_line(capsys):
    assert main(["check", "nowhere.md"]) == 2
    assert capsys.readouterr().err == "dr-lessons: nowhere.md is not a Markdown file\n"


@pytest.mark.slow
def test_build_replaces_its_own_work_and_nothing_else(site, monkeypatch, capsys):
    monkeypatch.setattr(commands, "shipped_config", lambda: site.root / "mkdocs.yml")
    out = site.root / "out"
    old = site.write("old.md", "Old.")
    assert main(["build", str(out)]) == 0
    old.rename(site.docs / "new.md")
    assert main(["build", str(out)]) == 0
    assert not (out / "old").exists()

    site.write("new.md", "[Dead](nowhere.md)")
    assert main(["build", str(out)]) == 1
    assert (out / "new/index.html").exists()

    (out / "new/notes.txt").write_text("mine")
    for folder in (out, site.docs):
        assert main(["build", str(folder)]) == 2
    assert "holds new/notes.txt" in capsys.readouterr().err
    assert (out / "new/notes.txt").read_text() == "mine"
    assert (site.docs / "new.md").exists()


@pytest.mark.slow
def test_the_manual_leads_from_an_empty_file_to_a_gated_lesson(site):
    manual = (ROOT / "docs/manual/writing-a-lesson.md").read_text()
    page = site.write("lessons/wine.md", "\n".join(re.findall(r"````markdown\n(.*?)````", manual, re.DOTALL)))
    steps = ["check", "accept", "check"]
    assert [site.command(step, "docs/lessons/wine.md").returncode for step in steps] == [1, 0, 0]
    page.write_text(page.read_text().replace("wines[::2]", "wines[::4]"))
    assert site.build().returncode == 1


def test_one_check_names_all_that_a_dropped_lesson_leaves_behind_where_it_stands(site):
    site.configure(config=CONFIG)
    module = site.own_package() / "extra.py"
    module.write_text('def f():\n    """Do it.\n\n    Taught in [Gone](gone.md).\n    """')
    site.write("api.md", "::: dr_lessons.extra.f\n")
    site.write("index.md", "It was `#!num 2 = @gone.x`.\n\nSee [it](gone.md).")
    settings = site.root / "mkdocs.yml"
    settings.write_text("nav:\n  - index.md\n  - api.md\n  - gone.md\n" + settings.read_text())
    result = site.run("dr_lessons.cli", "check")
    assert result.returncode == 1
    assert sorted(re.findall(r"^\S+:\d+", result.stdout, re.MULTILINE)) == [
        "docs/index.md:1",
        "docs/index.md:3",
        "dr_lessons/extra.py:4",
        "mkdocs.yml:4",
    ]


def test_check_fails_on_what_only_a_strict_build_would_find(site):
    site.write("index.md", "Home.")
    site.write("forgotten.md", "Not in nav.")
    with (site.root / "mkdocs.yml").open("a") as settings:
        settings.write("\nnav: [index.md]")
    result = site.run("dr_lessons.cli", "check")
    assert result.returncode == 1
    assert "forgotten.md" in result.stdout


def test_check_survives_an_output_encoding_without_a_minus_sign(site):
    site.write("index.md", block("x = 1") + "`#!num −2 = x`")
    result = site.run("dr_lessons.cli", "check", "docs/index.md", PYTHONIOENCODING="cp1252")
    assert "documented \\u22122, live 1" in result.stdout
