"""Pages are copies of one process, and must behave as if each had started by itself."""

import psutil
import pytest

from dr_lessons.gate import course
from tests.sites import block, eventually, has_ended


@pytest.fixture
def in_turn(site, monkeypatch):
    """The faults of these blocks, each a page, executed one after the other."""
    monkeypatch.setattr(course, "pages_at_once", lambda: 1)

    def check(*codes, time_limit=120):
        for place, code in enumerate(codes):
            site.write(f"{place}.md", block(code).ljust(2000 - place))  # longer pages go first
        return site.faults(time_limit)

    return check


def test_a_page_has_only_the_slow_libraries_that_it_names_and_has_them_untouched(in_turn):
    drawing = "import sys\nassert 'matplotlib.figure' in sys.modules\nimport matplotlib.figure\n"
    changing = "assert matplotlib.rcParams['font.size'] == 10\nmatplotlib.rcParams['font.size'] = 99"
    plain = "import sys\nassert not {'matplotlib', 'sklearn'} & set(sys.modules)"
    assert in_turn(drawing + changing, drawing + changing, plain) == []


def test_a_library_sees_what_the_page_put_in_the_environment_before_importing_it(in_turn):
    setting = "import os\nos.environ['MPLBACKEND'] = 'pdf'\n"
    assert in_turn(setting + "import matplotlib.figure\nassert matplotlib.get_backend() == 'pdf'") == []


def test_a_page_must_import_the_modules_that_it_uses(in_turn):
    (fault,) = in_turn("import matplotlib\nmatplotlib.patches.Circle;")
    assert "AttributeError" in fault


def test_unseeded_numbers_differ_from_page_to_page(in_turn):
    draw = "from sklearn.utils import shuffle\nprint(shuffle(range(10**5))[:3])"
    first, second = (fault.partition(" live ")[2] for fault in in_turn(draw, draw))
    assert first != second


def test_a_page_may_choose_how_its_own_processes_start(in_turn):
    assert in_turn("import multiprocessing\nmultiprocessing.set_start_method('spawn')") == []


def test_a_python_that_prints_as_it_starts_does_no_harm(in_turn, site, monkeypatch):
    (site.root / "sitecustomize.py").write_text("print('Hello.\\n1', end='')")
    monkeypatch.setenv("PYTHONPATH", str(site.root))
    assert in_turn("x = 1") == []


def test_a_pages_own_programs_cannot_read_or_answer_for_the_launcher(in_turn):
    program = "import sys; assert sys.stdin.read() == ''; print('noise')"
    code = f"import subprocess, sys\nsubprocess.check_call([sys.executable, '-c', {program!r}], timeout=30);"
    assert in_turn(code, code) == []


def test_a_lost_launcher_is_replaced_and_its_worker_still_ends(in_turn, site):
    note = site.root / "pid"
    endless = f"import os\nopen({str(note)!r}, 'w').write(str(os.getpid()))\n"
    endless += "os.kill(os.getppid(), 9)\nwhile True: pass"
    assert in_turn(endless, "x = 1", time_limit=0.3) == [
        "docs/0.md:1: the block failed: the process that starts the pages has ended"
    ]
    assert eventually(lambda: has_ended(int(note.read_text())), patience=30)


def test_a_check_leaves_no_process_behind(in_turn):
    before = psutil.Process().children(recursive=True)
    assert in_turn("x = 1") == []
    assert set(psutil.Process().children(recursive=True)) <= set(before)
