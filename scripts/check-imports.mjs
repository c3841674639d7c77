// Checks that imports between the folders of `src` point one way, and that each library stays where it belongs.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** What each folder may import. A folder can name only those above it, so there is no cycle.
 * @type {Record<string, string[]>} */
const FOLDERS = {
  records: [],
  log: [],
  exporter: ["records"],
  readers: ["records"],
  walker: ["records"],
  views: ["records"],
  replay: ["records", "walker"],
  findings: ["records", "walker", "views", "replay"],
  pipeline: ["records", "readers", "walker", "views", "findings"],
  pictures: ["records", "views"],
  store: ["records"],
  writer: ["records", "store"],
  "local-neo4j": ["records", "store"],
  jobs: ["records", "log", "pipeline", "store", "writer"],
  catalog: ["records", "views", "replay", "findings", "pipeline", "pictures", "store"],
  api: ["records", "replay", "pictures", "store", "jobs", "catalog"],
  page: [],
  service: ["records", "log", "pictures", "store", "local-neo4j", "jobs", "catalog", "api"],
  cli: ["records", "exporter", "walker", "views", "findings", "pipeline", "pictures", "api", "service"],
  "index.ts": ["records", "walker", "views", "replay", "findings", "pipeline", "pictures"],
};

/** @type {Record<string, string>} */
const LIBRARY_HOMES = { express: "api", "neo4j-driver": "store" };
const PURE_FOLDERS = ["records", "readers", "walker", "views", "replay", "findings", "pipeline"];
const PURE_BUILTINS = ["node:buffer", "node:crypto", "node:path/win32", "node:util"];

const order = Object.keys(FOLDERS);
const faults = order.flatMap((folder, place) =>
  (FOLDERS[folder] ?? [])
    .filter((other) => order.indexOf(other) >= place)
    .map((other) => `${folder} lists ${other}, which is below it`),
);

const files = readdirSync("src", { recursive: true, encoding: "utf8" }).map((file) => file.replaceAll("\\", "/"));
for (const file of files.filter((name) => name.endsWith(".ts"))) {
  const [folder = ""] = file.split("/");
  if (!FOLDERS[folder]) faults.push(`src/${file}: its folder is not in the table`);
  for (const [, name = ""] of readFileSync(`src/${file}`, "utf8").matchAll(
    /(?:\bfrom |\bimport\(|^import )"([^"]+)"/gm,
  )) {
    const [target = ""] = posix.join(posix.dirname(file), name).split("/");
    const isAllowed = name.startsWith(".")
      ? target === folder || FOLDERS[folder]?.includes(target)
      : name.startsWith("node:")
        ? !PURE_FOLDERS.includes(folder) || PURE_BUILTINS.includes(name)
        : (LIBRARY_HOMES[name] ?? folder) === folder;
    if (!isAllowed) faults.push(`src/${file} may not import ${name}`);
  }
}

console.log(faults.length > 0 ? faults.join("\n") : "Imports point one way.");
process.exitCode = faults.length > 0 ? 1 : 0;
