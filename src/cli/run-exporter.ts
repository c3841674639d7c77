import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { SetupError } from "../service/setup-error.ts";

const SCRIPT = fileURLToPath(new URL("../formats/tg-model/export_bundle.py", import.meta.url));

const UNFIT_PYTHON = 2;

/** Runs the exporter on `file.py:Root` or `package.module:Root`. If it fails, it has said why on standard error. */
export function runExporter(python: string, target: string): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const child = spawn(python, [SCRIPT, target], { stdio: ["ignore", "pipe", "inherit"] });
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.on("close", (code) => {
      if (code === UNFIT_PYTHON) reject(new SetupError(""));
      else resolve(code === 0 ? Buffer.concat(chunks) : undefined);
    });
    child.on("error", ({ code }: NodeJS.ErrnoException) => {
      const advice =
        "Install Python 3.11 or later with `pip install thundergraph-model`, or name one with --python or PYTHON.";
      reject(new SetupError(`${JSON.stringify(python)} could not be run (${code}). ${advice}`));
    });
  });
}
