import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { InputFormat } from "../formats/format.ts";
import type { PreparedModel } from "../ingest/prepare-model.ts";
import { CommandFailure } from "./exit.ts";
import { runExporter } from "./run-exporter.ts";
import { count, tellDiagnostics } from "./terminal.ts";

export interface TargetOptions {
  python: string;
  name?: string;
  inputFormat?: InputFormat;
}

export interface LoadedTarget {
  bytes: Buffer;
  /** Absent where the bytes come from the exporter. */
  fileName?: string;
}

export function isPython(target: string): boolean {
  return target.endsWith(".py") || (/.:[\p{L}_][\p{L}\p{N}_.]*$/u.test(target) && !existsSync(target));
}

/** A model file's bytes, or the bundle that the exporter makes of a Python model. */
export async function loadTarget(target: string, { python, inputFormat }: TargetOptions): Promise<LoadedTarget> {
  if (isPython(target)) {
    if (inputFormat)
      throw new CommandFailure("usage", "--input-format is for model files, and not for a Python model.");
    const bytes = await runExporter(python, target);
    if (!bytes) throw new CommandFailure("model", "");
    return { bytes };
  }
  try {
    const bytes = await readFile(target);
    return { bytes: bytes[0] === 0x1f && bytes[1] === 0x8b ? await promisify(gunzip)(bytes) : bytes, fileName: target };
  } catch (thrown) {
    const { code, message } = thrown as NodeJS.ErrnoException;
    const cause =
      code === "ENOENT"
        ? "there is no such file. For a Python model, write file.py:Root or package.module:Root"
        : message;
    throw new CommandFailure("usage", `${target} cannot be read: ${cause}.`);
  }
}

/** Reads and checks the target here, with no service, and tells of its warnings and errors. */
export async function checkTarget(
  { bytes, fileName }: LoadedTarget,
  { name, inputFormat }: TargetOptions,
): Promise<PreparedModel> {
  const { prepareModel } = await import("../ingest/prepare-model.ts");
  const prepared = prepareModel(bytes, { name, fileName, inputFormat });
  tellDiagnostics("warning", prepared.warnings, fileName);
  if (prepared.ok) return prepared.value;
  tellDiagnostics("error", prepared.errors, fileName);
  throw new CommandFailure("model", `The model has ${count(prepared.errors.length, "error")}.`);
}
