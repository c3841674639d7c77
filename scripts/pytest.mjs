// Runs the tests of `python/` in `.venv`, whose layout differs on Windows.

import { spawnSync } from "node:child_process";

const python = process.platform === "win32" ? ".venv/Scripts/python" : ".venv/bin/python";
process.exit(spawnSync(python, ["-m", "pytest", "--quiet"], { stdio: "inherit" }).status ?? 1);
