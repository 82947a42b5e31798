// Adds bytecode beside the sources in Pyodide's archives, which every start of Python would otherwise compile.
// Usage: node add_bytecode.mjs FOLDER
import { pathToFileURL } from "node:url";

const root = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(`${root}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS("/runtime", root);
python.runPython(`
import py_compile
from importlib.util import cache_from_source
from pathlib import Path
from zipfile import ZipFile

UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH
for path in [Path("/runtime/python_stdlib.zip"), *Path("/runtime").glob("*.whl")]:
    with ZipFile(path, "a") as archive:
        for name in [name for name in archive.namelist() if name.endswith(".py") and "/tests/" not in name]:
            Path("source").write_bytes(archive.read(name))
            py_compile.compile("source", "bytecode", name, doraise=True, invalidation_mode=UNCHECKED)
            archive.write("bytecode", cache_from_source(name) if path.suffix == ".whl" else name + "c")
`);
