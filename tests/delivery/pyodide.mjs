// node pyodide.mjs ARGS is `python -m kmeans_ref ARGS` on Pyodide, in the current folder.
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/source", fileURLToPath(new URL("../..", import.meta.url)));
pyodide.mountNodeFS("/folder", process.cwd());
pyodide.globals.set("words", pyodide.toPy(process.argv.slice(2)));
process.exitCode = pyodide.runPython(`
import os, runpy, sys

os.chdir("/folder")
sys.path.insert(0, "/source")
sys.argv[1:] = words
code = 0
try:
    runpy.run_module("kmeans_ref", run_name="__main__", alter_sys=True)
except SystemExit as stop:
    code = stop.code
code
`);
