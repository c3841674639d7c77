// Users copy the exporter to wherever their model lives, so it is shipped as one file. Python runs a zip archive that
// has a `__main__.py`, whatever its name: https://docs.python.org/3/library/zipapp.html

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";

const PACKAGE = "behavior_projector";

const modules = readdirSync(`python/${PACKAGE}`, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".py") && !name.startsWith("pytest_driver"))
  .map((name) => `${PACKAGE}/${name.replaceAll("\\", "/")}`)
  .sort();
const files = Object.fromEntries(modules.map((name) => [name, readFileSync(`python/${name}`)]));
files["__main__.py"] = readFileSync("python/export_bundle.py");
// With a fixed time, each build gives the same bytes.
writeFileSync("dist/formats/tg-model/export_bundle.py", zipSync(files, { mtime: "2020-01-01T00:00:00" }));
