"""A built site on a local port, and a browser to read it with."""

import os
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from tests.browser.tools import RUNTIME

#: The first opens no windows, and is quickest.
_PROGRAMS = ["chromium-headless-shell", "chromium", "google-chrome"]
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # the default of 5 drops connections when a page asks for its files at once

    def handle_error(self, *_):
        pass  # a tab was closed in the middle of a download


def file_at(url, site):
    path = unquote(urlsplit(url).path)
    file = site / path.removeprefix("/course/") if path.startswith("/course/") else site / "absent"
    if path.startswith("/pyodide/"):
        return RUNTIME / path.removeprefix("/pyodide/")
    return file / "index.html" if file.is_dir() else file


@contextmanager
def served(site):
    """The site under a sub-path and with its 404 page, as GitHub Pages serves it. Pyodide is at /pyodide/."""

    class Files(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            return str(file_at(path, site))

        def send_error(self, code, *_):
            self.send_response(code)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            if self.command == "GET":
                self.wfile.write((site / "404.html").read_bytes())

        def log_message(self, *_):
            pass

    with Server(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


def open_tab(context, url):
    """The tab records its `requests` and its `problems`."""
    tab = context.new_page()
    tab.set_default_timeout(120_000)
    tab.requests, tab.problems = [], []
    context.on("request", lambda request: tab.requests.append(request.url))
    tab.on("console", lambda message: message.type == "error" and tab.problems.append(message.text))
    tab.on("pageerror", lambda error: tab.problems.append(str(error)))
    tab.goto(url)
    return tab
