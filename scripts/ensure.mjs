// Installs and builds what is missing or out of date: `node scripts/ensure.mjs [build] [python]`.
// Plain JavaScript with no dependencies, because it runs before anything is installed.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { embedDriver } from "./embed-driver.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const isWindows = process.platform === "win32";

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** Output goes to standard error, since `npm pack` prints its result on standard output.
 * @param {string} program @param {string[]} args @param {string} advice */
function run(program, args, advice) {
  const { status } = spawnSync(program, args, { stdio: ["ignore", 2, 2], shell: isWindows && program === "npm" });
  if (status !== 0) fail(advice);
}

/** Runs `step` unless `stampFile` shows that it was done for these very inputs.
 * @param {string} stampFile @param {string[]} inputs @param {string} doing @param {() => void} step */
function whenChanged(stampFile, inputs, doing, step) {
  const hash = createHash("sha256");
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  const stamp = hash.digest("hex");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  console.error(doing);
  step();
  writeFileSync(stampFile, stamp);
}

/** @param {string} folder @returns {string[]} */
function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile() && !path.includes("__pycache__")).sort();
}

function install() {
  // npm writes its own copy of the lock file when it installs. One older than ours predates a pull.
  const installed = "node_modules/.package-lock.json";
  const isCurrent =
    existsSync(installed) && statSync(installed).mtimeMs + 2000 >= statSync("package-lock.json").mtimeMs;
  // Under `npm install` itself, the packages are there and that copy may not be yet.
  const isInstalling = process.env.npm_lifecycle_event === "prepare";
  if (existsSync("node_modules/typescript") && (isCurrent || isInstalling)) return;
  console.error("Installing packages");
  // The flags undo what an outer `npm install --global` or `npm pack --dry-run` passes down.
  const flags = ["--include=dev", "--ignore-scripts", "--global=false", "--dry-run=false", "--prefix", "."];
  run("npm", ["ci", ...flags], "The packages could not be installed. npm's output above says why.");
}

function build() {
  embedDriver();
  const sources = filesIn("src");
  whenChanged(
    "dist/.stamp",
    [
      ...sources,
      ...filesIn("python").filter((file) => !/^python.tests\b/.test(file)),
      "tsconfig.json",
      "package-lock.json",
      "scripts/zip-exporter.mjs",
      "scripts/bundle-page.mjs",
    ],
    "Building",
    () => {
      rmSync("dist", { recursive: true, force: true });
      for (const project of [".", "src/page"])
        run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", project], "The build failed.");
      run(process.execPath, ["scripts/bundle-page.mjs"], "The page could not be bundled.");
      for (const file of sources)
        if (!/^src.page\b|\.ts$/.test(file)) cpSync(file, join("dist", file.slice("src/".length)));
      run(process.execPath, ["scripts/zip-exporter.mjs"], "The exporter could not be packed.");
      chmodSync("dist/cli/main.js", 0o755);
    },
  );
}

function python() {
  whenChanged(".venv/.stamp", ["requirements-dev.txt", "scripts/ensure.mjs"], "Installing tg-model into .venv", () => {
    const candidates = [process.env.PYTHON ?? "", "python3", "python3.13", "python3.12", "python3.11", "python"];
    const check = ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
    const found = candidates.find((candidate) => candidate && spawnSync(candidate, check).status === 0);
    if (!found) fail("The tests need Python 3.11 or later. Install it, or name one in PYTHON.");
    run(
      found,
      ["-m", "venv", ".venv"],
      "Python could not make a virtual environment. On Debian: apt install python3-venv",
    );
    const inside = isWindows ? ".venv/Scripts/python" : ".venv/bin/python";
    run(inside, ["-m", "pip", "install", "--quiet", "-r", "requirements-dev.txt"], "pip could not install tg-model.");
    // The exporter's tests also meet older releases: two that it supports, and one that it does not.
    for (const version of ["1.4.2", "1.3.3", "1.2.0"]) {
      const where = ["--upgrade", "--no-deps", "--target", `.venv/tg-model-${version}`];
      run(
        inside,
        ["-m", "pip", "install", "--quiet", ...where, `thundergraph-model==${version}`],
        `pip could not install tg-model ${version}.`,
      );
    }
  });
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 20))
  fail(`This is Node ${process.versions.node}. Install Node 20.20 or later.`);
install();
if (process.argv.includes("build")) build();
if (process.argv.includes("python")) python();
