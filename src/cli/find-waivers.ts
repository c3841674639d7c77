import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { readWaivers, type Waiver } from "../review/check/read-waivers.ts";
import type { CheckedTarget } from "./check-target.ts";
import { CommandFailure } from "./exit.ts";
import { fileOf } from "./load-target.ts";
import { shownPath } from "./shown-path.ts";
import { tellDiagnostics } from "./terminal.ts";

/** The file that has the model, or its root's class. */
export function modelFile(target: string, { locate }: CheckedTarget): string | undefined {
  const file = fileOf(target) ?? locate?.([["root"]])[0]?.file;
  return file && shownPath(file);
}

function waiverFileBeside(file: string): string | undefined {
  const stem = file.replace(/\.[^./]*(\.gz)?$/i, "");
  return ["yaml", "yml", "json"].map((extension) => `${stem}.waivers.${extension}`).find(existsSync);
}

/** Those of the file that is named, or else of the one beside the model. */
export async function findWaivers(named: string | undefined, model: string | undefined): Promise<Waiver[]> {
  const file = named ?? (model && waiverFileBeside(model));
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
