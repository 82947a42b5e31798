"""What an author who knows notebooks would type, accepted and built as a small real site."""

import json
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import nbformat
import pytest
from nbclient import NotebookClient

from tests.sites import LAB_HEADER, Site, block, exercise

CELLS = (
    block("import matplotlib.pyplot as plt\nplt.plot([1, 2, 4])\nplt.title('Shown')\nplt.show()")
    + block("plt.bar(['left', 'open'], [1, 2])")
    + block("from matplotlib.figure import Figure\nown = Figure()\nown.add_subplot().plot([1])\nown")
    + block("import pandas as pd\nframe = pd.read_csv('data/sales.csv')\nframe.head(1)")
    + block(
        "from dr_lessons.show import table\ntable(frame.set_index('year'))", options='exec="on" allow="nan"'
    )
    + block("display(frame.units.sum() + 1 == 4.5)\n'é', 'quiet';")
    + block("print('to infinity')", options='exec="on" allow="inf"')
    + block("{}['key']", options='exec="on" raises="LookupError"')
    + block("print('```')\nprint('0.80±0.03')  # of `#!const 252` rows\nx = 0.575")
)
CHECK = "assert call(f) == len(frame), 'Count.'"
TASK = exercise("def f(): return 0", CHECK, "def f(): return len(frame)", 'runs="notebook"')
LESSON = f"""# Lesson

{CELLS}It is `#!num 0 = x`, or $p = `#!num 0% = x` < `#!const 0.9`$.[^1]

[^1]: A footnote.

Caption: A real one, with $x$.

On the page: Move the slider.

<!--
{block("print('commented out')")}-->

````markdown
Caption: Only an example.
<!-- kept -->
````

```text
about `#!const 0.25`
```

{TASK}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("ordinary"))
    site.write("data/sales.csv", "year,units\n1999,3.5\n2024,\n")
    site.write("data/other.csv", "unused")
    site.write("lessons/a.md", LESSON)
    site.write("lessons/a.answers.toml", "[f]\nright = ['def f(): return frame.shape[0]']\nwrong = []")
    site.write("labs/b.md", LAB_HEADER + CELLS.replace('exec="on"', ""))
    assert (accepted := site.command("accept")).returncode == 0, accepted.stdout
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.output)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        built = site.build("--strict", SITE_URL=f"http://127.0.0.1:{server.server_port}/")
        assert built.returncode == 0, built.stdout
        yield site
        server.shutdown()


@pytest.mark.parametrize("name", ["lessons/a", "labs/b"])
def test_what_a_notebook_shows_is_shown_and_gated(site, name):
    page, source = (site.output / name / "index.html").read_text(), (site.docs / f"{name}.md").read_text()
    pins = (site.docs / f"{name}.figures.txt").read_text()
    assert page.count('<div class="dr-figure">') == pins.count("\nfigure: ") == 3
    assert 'title: "Shown"' in pins and "y 1 2 4" in pins and '"left" "open"' in pins
    assert page.count('<table class="dr-results">') == 2
    assert [" ".join(each.split()) for _, each in re.findall(r"(?s)(`+)expect\n(.*?)\n\1\n", source)] == [
        "| year | units | |-----:|-------:| | 1999 | 3.5000 |",
        "| year | units | |-----:|-------:| | 1999 | 3.5000 | | 2024 | nan |",
        "np.True_",
        "to infinity",
        "KeyError: 'key'",
        "``` 0.80±0.03",
    ]


def test_the_site_agrees_with_the_gate_on_prose(site):
    page = (site.output / "lessons/a/index.html").read_text()
    assert "It is 0.575, or" in page and "<mn>57.5</mn>" in page and "<mn>0.9</mn>" in page
    assert 'class="footnote-ref"' in page
    assert '<p class="dr-caption">A real one' in page and '<p class="dr-on-the-page">Move' in page
    assert "Caption: Only an example." in page and "&lt;!-- kept --&gt;" in page
    assert "about 0.25" in page and "# of 252 rows" in page
    assert not re.search(r"commented out|#!|\[\^1\]|dr-exercise", page)


def test_pins_and_hidden_answers_are_not_published_and_data_is(site):
    published = {path.name for path in site.output.rglob("*")}
    assert "sales.csv" in published
    assert not {"a.figures.txt", "a.answers.toml"} & published


def test_the_notebook_runs_anywhere_with_the_lessons_own_file(site, tmp_path):
    notebook = nbformat.read(site.output / "lessons/a.ipynb", as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["sales.csv"]
    text = json.dumps(notebook)
    assert "Not yet. Count." in text and "Caption: Only an example." in text
    assert not re.search("slider|commented out|#!", text)


@pytest.mark.parametrize(
    "change",
    [
        "markdown_exec.formatter = lambda *_, **__: ''",
        "markdown_exec.patch_loggers = lambda _: None",
    ],
    ids=["runs nothing", "hides errors"],
)
def test_a_markdown_exec_that_behaves_otherwise_fails_loudly(tmp_path, change):
    site = Site(tmp_path)
    (tmp_path / "sitecustomize.py").write_text(f"import markdown_exec\n{change}")
    text = block("print(1)\n1 / 0", "1")
    page = site.write("index.md", text)
    result = site.run("dr_lessons.cli", "accept")
    assert (result.returncode, page.read_text()) == (1, text)
    assert "markdown-exec did not run the block as the gate expects" in result.stdout
