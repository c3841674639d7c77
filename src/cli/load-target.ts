import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { InputFormat } from "../formats/format.ts";
import type { PreparedModel } from "../ingest/prepare-model.ts";
import type { ListedDiagnostic } from "../model/diagnostic.ts";
import { CommandFailure } from "./exit.ts";
import { runExporter } from "./run-exporter.ts";
import { runImporter, scriptOf } from "./run-importer.ts";
import { count, tellDiagnostics } from "./terminal.ts";

export interface TargetOptions {
  python: string;
  name?: string;
  inputFormat?: InputFormat;
  skipBadBlocks?: boolean;
}

export interface LoadedTarget {
  bytes: Buffer;
  /** Absent where the bytes come from code that was run. */
  fileName?: string;
}

export function isPython(target: string): boolean {
  if (scriptOf(target)) return false;
  return target.endsWith(".py") || (/.:[\p{L}_][\p{L}\p{N}_.]*$/u.test(target) && !existsSync(target));
}

/** A model file's bytes, the bundle that the exporter makes of a Python model, or an XState module's machine as JSON. */
export async function loadTarget(target: string, { python, inputFormat }: TargetOptions): Promise<LoadedTarget> {
  const script = scriptOf(target);
  if (inputFormat && (script || isPython(target)))
    throw new CommandFailure("usage", "--input-format is for model files, and not for a model that is code.");
  if (script) return { bytes: await runImporter(script) };
  if (isPython(target)) {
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
  { name, inputFormat, skipBadBlocks }: TargetOptions,
): Promise<PreparedModel & { skipped: ListedDiagnostic[] }> {
  const { prepareModel } = await import("../ingest/prepare-model.ts");
  const prepared = prepareModel(bytes, { name, fileName, inputFormat, skipBadBlocks });
  const skipped = prepared.warnings.filter(({ code }) => code === "skipped-block");
  tellDiagnostics(
    "warning",
    prepared.warnings.filter((warning) => !skipped.includes(warning)),
    fileName,
  );
  tellDiagnostics("error", skipped, fileName);
  if (prepared.ok) return { ...prepared.value, skipped };
  tellDiagnostics("error", prepared.errors, fileName);
  throw new CommandFailure("model", `The model has ${count(prepared.errors.length, "error")}.`);
}
