"""The running package as a wheel for the site's readers. It needs no network and no build tool."""

import hashlib
import re
from base64 import urlsafe_b64encode
from functools import cache
from importlib.metadata import distribution

from dr_lessons.files import package_files
from dr_lessons.site.assets import zipped

#: Stands for the wheel's address in a page's commands.
PLACEHOLDER = "WHEEL_ADDRESS"
#: What only the building of a site needs. The wheel installs these with its extra, `site`.
_TOOLCHAIN = re.compile(
    r"(click|filelock|ipykernel|jupy|markdown|math-core|mkdocs|nbclient|nbformat|psutil|pygments|watchdog)",
    re.I,
)
_WHEEL = "Wheel-Version: 1.0\nGenerator: dr-lessons\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@cache
def wheel_name() -> str:
    return f"dr_lessons-{distribution('dr-lessons').version}-py3-none-any.whl"


def with_address(page_html: str, site_url: str) -> str:
    """Put the wheel's address into the page's commands. The page's script corrects it to where it is read."""
    return page_html.replace(PLACEHOLDER, f'<span data-file="{wheel_name()}">{site_url}{wheel_name()}</span>')


def wheel() -> bytes:
    """The code and the data. The pages stay out, and with them the hidden answers and the pins."""
    installed = distribution("dr-lessons")
    info = f"dr_lessons-{installed.version}.dist-info"
    contents = package_files() | {
        f"{info}/METADATA": _metadata().encode(),
        f"{info}/WHEEL": _WHEEL.encode(),
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    record = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in contents.items())
    return zipped(*contents.items(), (f"{info}/RECORD", f"{record}{info}/RECORD,,\n".encode()))


def _metadata() -> str:
    installed = distribution("dr-lessons")
    fields = [
        f"{key}: {installed.metadata[key]}" for key in ("Name", "Version", "Summary", "Requires-Python")
    ]
    for requirement in installed.requires or []:
        if "extra ==" not in requirement:
            marker = '; extra == "site"' if _TOOLCHAIN.match(requirement) else ""
            fields.append(f"Requires-Dist: {requirement}{marker}")
    return "\n".join(["Metadata-Version: 2.1", *fields, "Provides-Extra: site", ""])


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
