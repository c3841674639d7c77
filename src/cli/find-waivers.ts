import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { readWaivers, type Waiver } from "../review/check/read-waivers.ts";
import type { CheckedTarget } from "./check-target.ts";
import { CommandFailure } from "./exit.ts";
import { fileOf } from "./load-target.ts";
import { shownPath } from "./shown-path.ts";
import { isFolder } from "./sysml-target.ts";
import { tellDiagnostics } from "./terminal.ts";

/** The file that has the model, or its root. */
export function modelFile(target: string, { locate }: CheckedTarget): string | undefined {
  const named = fileOf(target);
  const file = named === undefined || isFolder(named) ? locate?.([["root"]])[0]?.file : named;
  return file && shownPath(file);
}

/** A folder may also hold its waivers, since it can be all of a repository. */
function waiverFileOf(target: string, checked: CheckedTarget): string | undefined {
  const path = fileOf(target) ?? modelFile(target, checked);
  if (path === undefined) return undefined;
  const stems = isFolder(path)
    ? [join(path, "waivers"), `${resolve(path)}.waivers`]
    : [`${path.replace(/\.[^./]*(\.gz)?$/i, "")}.waivers`];
  const found = stems.flatMap((stem) => [`${stem}.yaml`, `${stem}.yml`, `${stem}.json`]).find(existsSync);
  return found && shownPath(found);
}

/** Those of the file that is named, or else of the one beside the model. */
export async function findWaivers(
  named: string | undefined,
  target: string,
  checked: CheckedTarget,
): Promise<Waiver[]> {
  const file = named ?? waiverFileOf(target, checked);
  if (file === undefined) return [];
  const bytes = await readFile(file).catch((thrown: Error) => {
    throw new CommandFailure("usage", `${file} cannot be read: ${thrown.message}.`);
  });
  const read = readWaivers(bytes, shownPath(file));
  tellDiagnostics("warning", read.warnings, file);
  if (read.ok) return read.value;
  tellDiagnostics("error", read.errors, file);
  throw new CommandFailure("usage", `${file} is not a list of waivers, each {code, part?, name?, reason}.`);
}
