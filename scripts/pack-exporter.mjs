// Users copy the exporter to wherever their model lives, so it is shipped as one file. Python runs a zip archive that
// has a `__main__.py`, whatever its name: https://docs.python.org/3/library/zipapp.html

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { zipSync } from "fflate";

const PACKAGE = "behavior_projector";

// This copy hides the installed package from the model, whose module may import `check` and `draw`.
const modules = readdirSync(`python/${PACKAGE}`, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".py") && !name.startsWith("pytest_driver"))
  .map((name) => `${PACKAGE}/${name.replaceAll("\\", "/")}`)
  .sort();
const files = Object.fromEntries(modules.map((name) => [name, readFileSync(`python/${name}`)]));
files["__main__.py"] = readFileSync("python/export_bundle.py");
// The command runs the same files as a folder. Python keeps no bytecode for an archive, and would compile it each time.
for (const [name, bytes] of Object.entries(files)) {
  const path = `dist/formats/tg-model/exporter/${name}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}
// With a fixed time, each build gives the same bytes.
writeFileSync("dist/formats/tg-model/export_bundle.py", zipSync(files, { mtime: "2020-01-01T00:00:00" }));
