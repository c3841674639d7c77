// Installs and builds what is missing or out of date: `node scripts/ensure.mjs [build] [python]`.
// Plain JavaScript with no dependencies, because it runs before anything is installed.

import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { embedDriver } from "./embed-driver.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const isWindows = process.platform === "win32";
const VENV_PYTHON = isWindows ? ".venv/Scripts/python" : ".venv/bin/python";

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
 * @param {string} stampFile @param {string[]} inputs @param {string} doing @param {() => unknown} step */
async function whenChanged(stampFile, inputs, doing, step) {
  const hash = createHash("sha256");
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  const stamp = hash.digest("hex");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  console.error(doing);
  await step();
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

async function build() {
  embedDriver();
  const sources = filesIn("src");
  await whenChanged(
    "dist/.stamp",
    [
      ...sources,
      ...filesIn("python").filter((file) => !/^python.tests\b/.test(file)),
      "tsconfig.json",
      "package-lock.json",
      "scripts/pack-exporter.mjs",
      "scripts/bundle.mjs",
    ],
    "Building",
    async () => {
      rmSync("dist", { recursive: true, force: true });
      for (const project of [".", "src/page"])
        run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", project], "The build failed.");
      const { bundleCommand, bundleLibrary, bundlePage } = await import("./bundle.mjs");
      await Promise.all([bundleCommand("dist"), bundleLibrary(), bundlePage()]);
      for (const file of sources)
        if (!/^src.page\b|\.ts$/.test(file)) cpSync(file, join("dist", file.slice("src/".length)));
      run(process.execPath, ["scripts/pack-exporter.mjs"], "The exporter could not be packed.");
      execFileSync(process.execPath, ["dist/cli/save-compiled.js"]);
      chmodSync("dist/cli/main.js", 0o755);
    },
  );
}

function installTgModel() {
  const candidates = [process.env.PYTHON ?? "", "python3", "python3.13", "python3.12", "python3.11", "python"];
  const check = ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  const found = candidates.find((candidate) => candidate && spawnSync(candidate, check).status === 0);
  if (!found) fail("The tests need Python 3.11 or later. Install it, or name one in PYTHON.");
  run(
    found,
    ["-m", "venv", ".venv"],
    "Python could not make a virtual environment. On Debian: apt install python3-venv",
  );
  const pip = ["-m", "pip", "install", "--quiet"];
  run(VENV_PYTHON, [...pip, "-r", "requirements-dev.txt"], "pip could not install tg-model.");
  // The exporter's tests also meet older releases: two that it supports, and one that it does not.
  for (const version of ["1.4.2", "1.3.3", "1.2.0"]) {
    const where = ["--upgrade", "--no-deps", "--target", `.venv/tg-model-${version}`];
    run(
      VENV_PYTHON,
      [...pip, ...where, `thundergraph-model==${version}`],
      `pip could not install tg-model ${version}.`,
    );
  }
}

async function python() {
  const inputs = ["requirements-dev.txt", "scripts/ensure.mjs"];
  await whenChanged(".venv/.stamp", inputs, "Installing tg-model into .venv", installTgModel);
  // As pip does for the wheel. Where PYTHONDONTWRITEBYTECODE is set, each export would else compile the exporter again.
  if (existsSync("dist"))
    run(
      VENV_PYTHON,
      ["-m", "compileall", "-q", "dist/formats/tg-model/exporter"],
      "The exporter could not be compiled.",
    );
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 20))
  fail(`This is Node ${process.versions.node}. Install Node 20.20 or later.`);
install();
if (process.argv.includes("build")) await build();
if (process.argv.includes("python")) await python();
