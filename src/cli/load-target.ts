import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { InputFormat } from "../formats/format.ts";
import type { ModelFile } from "../formats/read-files.ts";
import type { Locate } from "../model/diagnostic.ts";
import { CommandFailure, UnreadableModel } from "./exit.ts";
import { type ExporterOptions, runExporter } from "./run-exporter.ts";
import { runImporter, scriptOf } from "./run-importer.ts";
import { shownPath } from "./shown-path.ts";
import { isFolder, namedPath, sysmlFilesIn, sysmlOf } from "./sysml-target.ts";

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
  /** A folder gives its SysML files, each named by its path as it is shown. */
  source: Buffer | ModelFile[];
  /** The path of the file or the folder. Absent where the bytes come from code that was run. */
  fileName?: string;
  /** The root that a SysML target names. */
  root?: string;
  /** Finds the declarations in that code. */
  locate?: Locate;
  /** The bytes themselves say where in that code each declaration stands. */
  hasPlaces?: boolean;
}

/** The file or the folder that a target names. A Python module names none. */
export function fileOf(target: string): string | undefined {
  if (!isPython(target)) return sysmlOf(target)?.path ?? scriptOf(target)?.file ?? target;
  const file = target.slice(0, target.endsWith(".py") ? undefined : target.lastIndexOf(":"));
  return file.endsWith(".py") ? file : undefined;
}

export function isPython(target: string): boolean {
  if (sysmlOf(target) || scriptOf(target)) return false;
  return target.endsWith(".py") || (/.:[\p{L}_][\p{L}\p{N}_.]*$/u.test(target) && !existsSync(target));
}

/** A model's file or files, the bundle that the exporter makes of a Python model, or an XState module's machine as JSON. */
export async function loadTarget(
  target: string,
  { python, values, inputFormat }: TargetOptions,
  exporting: ExporterOptions = {},
): Promise<LoadedTarget> {
  const sysml = sysmlOf(target);
  const script = sysml ? undefined : scriptOf(target);
  if (inputFormat && (script || isPython(target)))
    throw new CommandFailure("usage", "--input-format is for model files, and not for a model that is code.");
  if (values !== undefined && !isPython(target))
    throw new CommandFailure("usage", "--values is for a Python model. In a bundle, give a part `values`.");
  if (script) return { source: await runImporter(script, exporting.checkout), hasPlaces: true };
  const file = fileOf(target);
  if (isPython(target) && file !== undefined && !existsSync(file)) {
    // Said here and not by the exporter, since to `diff` a deleted model is no error.
    const message = `There is no file ${file}.`;
    throw new UnreadableModel([{ code: "unreadable-model", message, path: "" }], message);
  }
  if (isPython(target)) return runExporter(python, target, { values, ...exporting });
  const { path = target, root } = sysml ?? {};
  try {
    if (!isFolder(path)) return { source: await readUnpacked(path), fileName: path, root };
    return { source: await readFolder(path, exporting), fileName: namedPath(path), root };
  } catch (thrown) {
    const { code, message } = thrown as NodeJS.ErrnoException;
    const advice = sysml ? " or folder" : ". For a Python model, write file.py:Root or package.module:Root";
    const cause = code === "ENOENT" && !isFolder(path) ? `there is no such file${advice}` : message;
    throw new CommandFailure("usage", `${path} cannot be read: ${cause}.`);
  }
}

async function readUnpacked(file: string): Promise<Buffer> {
  const bytes = await readFile(file);
  return bytes[0] === 0x1f && bytes[1] === 0x8b ? promisify(gunzip)(bytes) : bytes;
}

async function readFolder(folder: string, { checkout }: ExporterOptions): Promise<ModelFile[]> {
  const files: ModelFile[] = [];
  for (const file of sysmlFilesIn(folder, checkout?.answer))
    files.push({ name: shownPath(file), content: await readUnpacked(file) });
  if (files.length === 0) throw new Error("it is a folder with no .sysml file");
  return files;
}
