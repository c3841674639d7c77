// A derived pytest file needs only pytest and tg-model, so it carries its driver. The library writes such files in a
// browser too, where it cannot read Python modules. So the build joins them into the text of one TypeScript module.

import { existsSync, readFileSync, writeFileSync } from "node:fs";

const ENTRY = "python/behavior_projector/pytest_driver/run.py";
const EMBEDDED = new URL("../src/review/tests/pytest-driver.generated.ts", import.meta.url);
const OTHER_PACKAGES = ["pytest", "tg_model", "unitflow"];

/** The module and those of ours that it imports, each after those that it needs. */
function readModules(url, modules = new Map()) {
  if (modules.has(url.href)) return modules;
  const [docstring = "", ...lines] = readFileSync(url, "utf8").split(/\r?\n/);
  const end = lines.findIndex((line) => line && !/^(import|from) /.test(line));
  const imports = lines.slice(0, end).filter(Boolean);
  if (!/^""".*"""$/.test(docstring) || imports.some((line) => /[(\\]| as /.test(line)))
    throw new Error(`${url.pathname} needs a docstring of one line, and then plain imports of one line each.`);
  for (const line of imports) {
    const [, dots, name] = /^from (\.\.?)(\w+) /.exec(line) ?? [];
    if (name) readModules(new URL(`${dots}/${name}.py`, url), modules);
  }
  const outside = imports.filter((line) => !line.startsWith("from ."));
  return modules.set(url.href, { imports: outside, body: lines.slice(end).join("\n").trim() });
}

/** Each name once, in the order that isort gives them. */
function mergeImports(lines) {
  const names = new Map();
  for (const line of lines) {
    const [start, listed] = line.split(" import ");
    names.set(start, [...(names.get(start) ?? []), ...(listed?.split(", ") ?? [])]);
  }
  const sections = [[], [], []];
  const starts = [...names.keys()].sort();
  for (const start of ["import", "from"].flatMap((word) => starts.filter((each) => each.startsWith(word)))) {
    const top = start.split(/[ .]/)[1];
    const listed = [...new Set(names.get(start))].sort().join(", ");
    const section = top === "__future__" ? 0 : OTHER_PACKAGES.includes(top) ? 2 : 1;
    sections[section].push(listed ? `${start} import ${listed}` : start);
  }
  return sections.map((section) => section.join("\n")).join("\n\n");
}

export function embedDriver() {
  const modules = [...readModules(new URL(`../${ENTRY}`, import.meta.url)).values()];
  const imports = mergeImports(modules.flatMap(({ imports }) => imports));
  const code = `${imports}\n\n${modules.map(({ body }) => body).join("\n\n\n")}`;
  const text = `// The build writes this file from ${ENTRY}.\nexport const PYTEST_DRIVER: string = ${JSON.stringify(code)};\n`;
  if (!existsSync(EMBEDDED) || readFileSync(EMBEDDED, "utf8") !== text) writeFileSync(EMBEDDED, text);
}
