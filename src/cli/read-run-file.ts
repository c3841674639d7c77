import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { readDocument } from "../formats/text/read-document.ts";
import { check, type Diagnostic, error, type Path } from "../model/diagnostic.ts";
import { isMapping } from "../model/fields.ts";
import { DEFAULT_LIMITS } from "../model/limits.ts";
import { RUN_SHAPE, type Run, runSchema } from "../system/running/run.ts";
import { CommandFailure } from "./exit.ts";
import { tellDiagnostics } from "./terminal.ts";

/** The keys of a step that hold booleans, numbers and texts. Its other keys hold names, which stay as they are written. */
const DATA_KEYS: readonly unknown[] = ["guards", "data", "set"];

function isData(path: Path): boolean {
  const [, key] = path[0] === "steps" ? path.slice(1) : path;
  return path[0] !== "from" && DATA_KEYS.includes(key);
}

/** A run as JSON or YAML. A bare list of steps will do, and so will a finding or an answer of `reach`. */
export async function readRunFile(file: string): Promise<Run> {
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch((thrown: Error) => {
    throw new CommandFailure("usage", `${file} cannot be read: ${thrown.message}.`);
  });
  const diagnostics: Diagnostic[] = [];
  const document = readDocument(bytes, DEFAULT_LIMITS, diagnostics, isData);
  const value = document?.value;
  const isBare = Array.isArray(value);
  const isAnswer = isMapping(value) && ("answer" in value || "code" in value);
  const parsed =
    document &&
    runSchema.safeParse(
      isBare ? { steps: value } : isAnswer ? { steps: value.steps, loop_from: value.loop_from } : value,
    );
  for (const issue of parsed?.error?.issues ?? []) {
    const at = [...(issue.path as Path), ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])];
    diagnostics.push(error("invalid-value", at.slice(Number(isBare)), `${issue.message}.`));
  }

  const checked = check(parsed?.data, diagnostics, document?.locate);
  tellDiagnostics("warning", checked.warnings, file);
  if (checked.ok) return checked.value;
  tellDiagnostics("error", checked.errors, file);
  throw new CommandFailure("usage", `${file} is not a run. Expected ${RUN_SHAPE}, as JSON or YAML.`);
}
