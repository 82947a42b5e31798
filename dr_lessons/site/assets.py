"""The files that the plugin adds to a site, all served from the site itself."""

import io
import json
import re
import zipfile
from functools import lru_cache
from pathlib import Path

from mkdocs.structure.files import File

from dr_lessons.files import package_files
from dr_lessons.show.palette import css_variables

FOLDER = "assets/course"
STATIC = Path(__file__).with_name("static")
_IN_THE_BROWSER = re.compile(
    r"dr_lessons/((_core|data|methods|measures)/\w+|(gate/)?__init__|gate/grading)\.py"
)
_DATA = "dr_lessons/data/bundled/"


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
    package = package_files().items()
    data = {name.replace(_DATA, "data/"): content for name, content in package if name.startswith(_DATA)}
    return {
        "dr_lessons.zip": zipped(*(each for each in package if _IN_THE_BROWSER.fullmatch(each[0]))),
        **data,
    }


@lru_cache(maxsize=2)  # a preview asks at every edit
def zipped(*contents: tuple[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(
                entry, content, zipfile.ZIP_STORED if name.endswith(".npz") else zipfile.ZIP_DEFLATED
            )
    return file.getvalue()
