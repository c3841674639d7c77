import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const MAIN = join(ROOT, "dist/cli/main.js");
export const PYTHON = join(ROOT, process.platform === "win32" ? ".venv/Scripts/python" : ".venv/bin/python");
