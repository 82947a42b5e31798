"""The files that the plugin adds to a site, all served from the site itself."""

import io
import json
import zipfile
from pathlib import Path, PurePosixPath

from mkdocs.structure.files import File

from dr_lessons.files import PACKAGE
from dr_lessons.show.palette import css_variables

FOLDER = "assets/course"
STATIC = Path(__file__).with_name("static")
_BROWSER_MODULES = [
    "__init__.py",
    "_core/*.py",
    "data/*.py",
    "methods/*.py",
    "measures/*.py",
    "gate/__init__.py",
    "gate/grading.py",
]


class Asset(File):
    """A file that is published as it is, even if its name ends in `.md`."""

    def is_documentation_page(self) -> bool:
        return False


def shared_files(pyodide_url: str, *, exercises: bool) -> dict[str, str | bytes]:
    """What goes into `FOLDER`, by name."""
    static = {path.name: path.read_bytes() for path in STATIC.iterdir()}
    generated = {"palette.css": _palette_css(), "settings.js": _settings_script(pyodide_url)}
    return {**static, **generated, **(_for_exercises() if exercises else {})}


def _palette_css() -> str:
    light, dark = css_variables(dark=False), css_variables(dark=True)
    return f':root{{{light}}}@media screen{{[data-md-color-scheme="slate"]{{{dark}}}}}'


def _settings_script(pyodide_url: str) -> str:
    settings = {"runtime": pyodide_url.rstrip("/") + "/"}
    return f"export default {json.dumps(settings)};\n"


def _for_exercises() -> dict[str, bytes]:
    """The NumPy-only modules, zipped for Pyodide, and the data sets one by one, with their notice."""
    data = {
        f"data/{PurePosixPath(path).name}": each for path, each in package_files("data/bundled/*").items()
    }
    return {"dr_lessons.zip": zipped(package_files(*_BROWSER_MODULES)), **data}


def package_files(*patterns: str) -> dict[str, bytes]:
    """The package's own files, by their paths in an archive. An installed package also holds the course."""
    found = sorted(path.relative_to(PACKAGE) for pattern in patterns for path in PACKAGE.glob(pattern))
    return {
        f"dr_lessons/{path.as_posix()}": (PACKAGE / path).read_bytes()
        for path in found
        if (PACKAGE / path).is_file()
        and path.parts[0] != "course"
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def zipped(contents: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(
                entry, content, zipfile.ZIP_STORED if name.endswith(".npz") else zipfile.ZIP_DEFLATED
            )
    return file.getvalue()
