// Checks that imports between the folders of `src` point one way, and that each library stays where it belongs.
// Biome's rule `noImportCycles` refuses a circle of files within a folder.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** What each folder may import. A folder can name only those above it, so there is no cycle.
 * @type {Record<string, string[]>} */
const FOLDERS = {
  model: [],
  statechart: ["model"],
  formats: ["model", "statechart"],
  records: ["model"],
  walker: ["model", "records"],
  views: ["model", "records", "walker"],
  system: ["model", "statechart", "records", "walker", "views"],
  checks: ["model", "statechart", "records", "walker", "views", "system"],
  render: ["model", "formats", "records"],
  review: ["model", "formats", "statechart", "records", "walker", "views", "system", "checks", "render"],
  store: ["model", "records"],
  writer: ["model", "records", "store"],
  jobs: ["model", "records", "checks", "store"],
  ingest: ["model", "formats", "records", "walker", "views", "checks", "store", "writer", "jobs"],
  queries: [
    "model",
    "formats",
    "statechart",
    "records",
    "walker",
    "views",
    "system",
    "checks",
    "render",
    "review",
    "store",
  ],
  api: [
    "model",
    "formats",
    "statechart",
    "records",
    "system",
    "checks",
    "render",
    "review",
    "store",
    "jobs",
    "ingest",
    "queries",
  ],
  page: [],
  service: ["model", "views", "system", "render", "store", "jobs", "ingest", "queries", "api"],
  cli: [
    "model",
    "formats",
    "records",
    "views",
    "system",
    "checks",
    "render",
    "review",
    "store",
    "jobs",
    "ingest",
    "queries",
    "api",
    "service",
  ],
  "library.ts": ["records", "views", "system", "checks", "render", "review", "ingest"],
  "index.ts": ["records", "walker", "views", "checks", "render", "review", "ingest", "library.ts"],
};

/** @type {Record<string, string>} */
const LIBRARY_HOMES = { express: "api", "neo4j-driver": "store", piscina: "service" };
/** These import nothing of Node's, and so run in a browser too. */
const PURE_FOLDERS = [
  "model",
  "formats",
  "statechart",
  "records",
  "walker",
  "views",
  "system",
  "checks",
  "render",
  "review",
];

const order = Object.keys(FOLDERS);
const violations = order.flatMap((folder, place) =>
  (FOLDERS[folder] ?? [])
    .filter((other) => order.indexOf(other) >= place)
    .map((other) => `${folder} lists ${other}, which is below it`),
);

const files = readdirSync("src", { recursive: true, encoding: "utf8" }).map((file) => file.replaceAll("\\", "/"));
for (const file of files.filter((name) => /\.tsx?$/.test(name))) {
  const [folder = ""] = file.split("/");
  if (!FOLDERS[folder]) violations.push(`src/${file}: its folder is not in the table`);
  for (const [, name = ""] of readFileSync(`src/${file}`, "utf8").matchAll(
    /(?:\bfrom |\bimport\(|^import )"([^"]+)"/gm,
  )) {
    const [target = ""] = posix.join(posix.dirname(file), name).split("/");
    const isAllowed = name.startsWith(".")
      ? target === folder || FOLDERS[folder]?.includes(target)
      : name.startsWith("node:")
        ? !PURE_FOLDERS.includes(folder)
        : (LIBRARY_HOMES[name] ?? folder) === folder;
    if (!isAllowed) violations.push(`src/${file} may not import ${name}`);
  }
}

console.log(violations.length > 0 ? violations.join("\n") : "Imports point one way.");
process.exitCode = violations.length > 0 ? 1 : 0;
