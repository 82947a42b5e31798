import gc
import os
import pickle
import signal

import pyarrow
import pytest
from filelock import FileLock
from hypothesis import settings
from threadpoolctl import threadpool_limits

from tests.sites import Site
from tests.whole_course import build

# The tests start hundreds of processes, some in new environments. Each should not compile its imports anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The test processes fill the cores. A test of threads asks for `two_threads`.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # an idle thread sleeps, and does not spin
gc.set_threshold(100_000)  # each full collection walks through every library that the tests have loaded
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(scope="module")
def two_threads():
    before = pyarrow.cpu_count()
    pyarrow.set_cpu_count(2)
    with threadpool_limits(2):
        yield
    pyarrow.set_cpu_count(before)


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives `make(folder)`. The first test process to ask for a name makes it, and the others wait."""
    base = tmp_path_factory.getbasetemp()

    def get(name, make):
        folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
        folder.mkdir(exist_ok=True)
        with FileLock(folder / "lock"):
            if not (folder / "made").exists():
                (folder / "made").write_bytes(pickle.dumps(make(folder)))
        return pickle.loads((folder / "made").read_bytes())

    return get


@pytest.fixture(scope="session")
def whole_course(made_once):
    course = made_once("whole-course", build)
    assert (course.site / "index.html").exists(), course.log
    return course


@pytest.fixture(scope="session")
def built_course(whole_course):
    """The whole course's site, to be served under /course/ with Pyodide under /pyodide/."""
    return whole_course.site


def pytest_collection_modifyitems(items):
    """One process builds the whole course while the others do without it. Short tests fill the end."""
    first = [
        "tests/test_course.py",
        "tests/site/",
        "tests/gate/",
        "tests/browser/",
        "tests/test_installed.py",
    ]
    items.sort(key=lambda item: [*map(item.nodeid.startswith, first), True].index(True))
