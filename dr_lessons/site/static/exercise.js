// Turns an exercise's starter into an editor whose code runs in a worker.
import { savedAnswer } from "./answers.js";
import { element } from "./dom.js";

let worker; // started by the first Run, and again after a Stop
let stopCurrentRun;

export function makeEditor(box) {
  const { starter, check, key, notebook } = JSON.parse(box.dataset.exercise);
  const saved = savedAnswer(key, show);
  const editor = element("textarea", { ariaLabel: "Your code", spellcheck: false, autocapitalize: "off", wrap: "off", value: saved.draft ?? starter });
  const button = (text, className) => element("button", { type: "button", className: `md-button ${className}` }, text);
  const [run, stop, reset] = [button("Run", "md-button--primary dr-run"), button("Stop", "dr-stop"), button("Start over", "dr-reset")];
  const restore = button("Restore my right answer", "dr-restore");
  const printed = element("div", { className: "dr-output", tabIndex: 0 });
  const verdict = element("div", { className: "dr-verdict", role: "status" });
  box.append(element("div", { className: "dr-editor" }, editor, element("div", { className: "dr-buttons" }, run, stop, reset, restore), printed, verdict));
  box.classList.add("dr-live");
  stop.disabled = true;

  function say(status, ...content) {
    verdict.dataset.status = status;
    verdict.replaceChildren(...content);
  }
  function finish(status, ...content) {
    say(status, ...content);
    stopCurrentRun = undefined;
    if (document.activeElement === stop) run.focus();
    stop.disabled = true;
  }
  function halt(status, ...content) {
    worker.onerror = worker.onmessage = null; // a dying worker's last error must not end the next run
    worker.terminate();
    worker = undefined;
    finish(status, ...content);
  }
  function judge(code, { status, message }) {
    if (status === "right") saved.saveRight(code);
    if (code === editor.value) finish(status, message);
    else finish("changed", "Your code changed while it ran. Run it again.");
    refresh();
  }
  function notLoaded(what, { message }) {
    console.error(`${what} could not be loaded: ${message}`);
    const link = element("a", { href: notebook, download: "" }, "download the notebook");
    return ["unavailable", `${what} could not be loaded. Check your connection and press Run again, or `, link, "."];
  }

  run.onclick = () => {
    const code = editor.value;
    stopCurrentRun?.();
    stopCurrentRun = () => halt("stopped", "Stopped.");
    stop.disabled = false;
    printed.textContent = "";
    say("loading", "Loading Python. The first run takes a few seconds.");
    worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onerror = (error) => halt(...notLoaded("Python", error));
    worker.onmessage = ({ data }) => {
      if (data.status === "printed") printed.append(data.message);
      else if (data.status === "running") say("running", "Running…");
      else if (data.status === "unavailable") halt(...notLoaded("Python", data));
      else if (data.status === "no data") finish(...notLoaded("The data", data));
      else if (data.status === "crashed") halt("error", data.message);
      else judge(code, data);
    };
    worker.postMessage({ code, check });
  };
  stop.onclick = () => stopCurrentRun?.();
  reset.onclick = () => replace(starter, "Replace your code with the starter?");
  restore.onclick = () => replace(saved.right(), "Replace your code with your last right answer?");

  function replace(code, question) {
    if (![starter, code].includes(editor.value) && !confirm(question)) return;
    if (!stop.disabled) stopCurrentRun();
    say("");
    printed.textContent = "";
    show(code);
    saved.saveDraft(code);
    if (restore.hidden && document.activeElement === restore) run.focus();
  }
  function show(code) {
    editor.value = code;
    edited();
  }
  function edited() {
    if (verdict.dataset.status === "right") say(""); // a hint stays, to be worked from
    refresh();
  }
  function refresh() {
    editor.rows = editor.value.split("\n").length + 1;
    restore.hidden = [null, editor.value].includes(saved.right());
  }
  refresh();
  editor.oninput = () => {
    saved.saveDraft(editor.value);
    edited();
  };
  editor.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return run.click();
    const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1);
    const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`); // unlike setting the value, this can be undone
  };
}
