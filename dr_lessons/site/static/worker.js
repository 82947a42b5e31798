// Runs a reader's answer on Pyodide, with this build's own dr_lessons.
import settings from "./settings.js";

const MAX_PRINTED = 20000; // characters; an endless loop of prints must not freeze the page
let python;
let room;
let failedDownload;

async function load() {
  const runtime = new URL(settings.runtime, new URL("../../", import.meta.url)).href;
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const [pyodide, archive] = await Promise.all([
    loadPyodide({ indexURL: runtime, packages: ["numpy"] }),
    fetch(new URL("dr_lessons.zip", import.meta.url)).then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip");
  pyodide.pyimport("dr_lessons.data.storage").download = (path) => {
    const slash = path.lastIndexOf("/");
    pyodide.FS.mkdirTree(path.slice(0, slash));
    pyodide.FS.writeFile(path, downloadNow(`data${path.slice(slash)}`));
  };
  const decoder = new TextDecoder();
  const write = (bytes) => {
    if (room > 0) {
      const text = decoder.decode(bytes, { stream: true }).slice(0, room);
      room -= text.length;
      postMessage({ status: "printed", message: room > 0 ? text : `${text}\n[more output is not shown]` });
    }
    return bytes.length;
  };
  pyodide.setStdout({ write, isatty: true });
  pyodide.setStderr({ write, isatty: true });
  return { grade: pyodide.pyimport("dr_lessons.gate.grading").grade, stdout: pyodide.pyimport("sys").stdout };
}

// Python cannot wait for a promise in the middle of a call, and a worker may block.
function downloadNow(file) {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(file, import.meta.url), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
    if (request.status !== 200) throw new Error(`${file}: ${request.statusText}`);
    return new Uint8Array(request.response);
  } catch (error) {
    throw (failedDownload = error);
  }
}

// A runtime that fails to fetch one of its own files may never settle, and only leave this behind.
onunhandledrejection = ({ reason }) => python || postMessage({ status: "unavailable", message: String(reason) });

onmessage = async ({ data: { code, check } }) => {
  try {
    python ??= await load();
  } catch (error) {
    return postMessage({ status: "unavailable", message: String(error) });
  }
  [room, failedDownload] = [MAX_PRINTED, undefined];
  postMessage({ status: "running" });
  try {
    const verdict = python.grade(code, check);
    python.stdout.flush();
    if (failedDownload) postMessage({ status: "no data", message: String(failedDownload) });
    else postMessage({ status: verdict.status, message: verdict.toString() });
    verdict.destroy();
  } catch (error) {
    postMessage({ status: "crashed", message: String(error) });
  }
};
