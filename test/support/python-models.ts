import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { PYTHON } from "./paths.ts";
import { runCli } from "./service.ts";

/** A folder that is removed with the test. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-model-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A model whose root has this `define`. */
export const source = (body, prelude = "") => `from tg_model import Part, System
${prelude}
class Root(System):
    @classmethod
    def define(cls, model):
        model.name("Root")
${body.replace(/^/gm, "        ")}
`;

export const exportOf = (text, target = "model.py:Root") =>
  runCli(["export", target], { cwd: folderWith({ "model.py": text }) });

/** What a script prints for this input. */
export const runPython = (script, input) => execFileSync(PYTHON, ["-B", "-c", script], { input, encoding: "utf8" });
