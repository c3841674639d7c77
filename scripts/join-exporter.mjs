// Users copy the exporter to wherever their model lives, so its modules are shipped as one file.

import { readFileSync } from "node:fs";
import { join } from "node:path";

const DOCSTRING = /^"""[\s\S]*?"""\n/;
const IMPORT = /^(?:import .+|from (\S+) import (?:\([^)]*\)|.+))\n/gm;

/** The text of `main.py`, after that of each module which it needs. @param {string} folder */
export function joinExporter(folder) {
  const imports = new Set();
  /** @type {Map<string, string>} */
  const bodies = new Map();
  const read = (/** @type {string} */ name) =>
    readFileSync(join(folder, `${name}.py`), "utf8").replaceAll("\r\n", "\n");

  function add(/** @type {string} */ name) {
    const text = read(name);
    for (const [line, from = ""] of text.matchAll(IMPORT)) {
      if (!from.startsWith(".")) imports.add(line);
      else if (!bodies.has(from.slice(1))) add(from.slice(1));
    }
    bodies.set(name, `# ${name}.py\n\n${text.replace(DOCSTRING, "").replace(IMPORT, "").trim()}\n`);
  }
  add("main");
  // `from __future__` must come first, and sorts first.
  return [DOCSTRING.exec(read("main"))?.[0], [...imports].sort().join(""), ...bodies.values()].join("\n\n");
}
