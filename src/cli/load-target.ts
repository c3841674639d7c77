import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { InputFormat } from "../formats/format.ts";
import type { Locate } from "../model/diagnostic.ts";
import { CommandFailure, UnreadableModel } from "./exit.ts";
import { type ExporterOptions, runExporter } from "./run-exporter.ts";
import { runImporter, scriptOf } from "./run-importer.ts";

export interface TargetOptions {
  python: string;
  /** A file with values for a Python model. */
  values?: string;
  name?: string;
  inputFormat?: InputFormat;
  skipBadBlocks?: boolean;
  /** The target, where its loading has begun already. */
  loading?: Promise<LoadedTarget>;
}

export interface LoadedTarget {
  bytes: Buffer;
  /** Absent where the bytes come from code that was run. */
  fileName?: string;
  /** Finds the declarations in that code. */
  locate?: Locate;
  /** The bytes themselves say where in that code each declaration stands. */
  hasPlaces?: boolean;
}

/** The file that a target names. A Python module names none. */
export function fileOf(target: string): string | undefined {
  if (!isPython(target)) return scriptOf(target)?.file ?? target;
  const file = target.slice(0, target.endsWith(".py") ? undefined : target.lastIndexOf(":"));
  return file.endsWith(".py") ? file : undefined;
}

export function isPython(target: string): boolean {
  if (scriptOf(target)) return false;
  return target.endsWith(".py") || (/.:[\p{L}_][\p{L}\p{N}_.]*$/u.test(target) && !existsSync(target));
}

/** A model file's bytes, the bundle that the exporter makes of a Python model, or an XState module's machine as JSON. */
export async function loadTarget(
  target: string,
  { python, values, inputFormat }: TargetOptions,
  exporting: ExporterOptions = {},
): Promise<LoadedTarget> {
  const script = scriptOf(target);
  if (inputFormat && (script || isPython(target)))
    throw new CommandFailure("usage", "--input-format is for model files, and not for a model that is code.");
  if (values !== undefined && !isPython(target))
    throw new CommandFailure("usage", "--values is for a Python model. In a bundle, give a part `values`.");
  if (script) return { bytes: await runImporter(script, exporting.checkout), hasPlaces: true };
  const file = fileOf(target);
  if (isPython(target) && file !== undefined && !existsSync(file)) {
    // Said here and not by the exporter, since to `diff` a deleted model is no error.
    const message = `There is no file ${file}.`;
    throw new UnreadableModel([{ code: "unreadable-model", message, path: "" }], message);
  }
  if (isPython(target)) return runExporter(python, target, { values, ...exporting });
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
