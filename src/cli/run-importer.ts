import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import spawn from "nano-spawn";
import { CommandFailure } from "./exit.ts";

const SCRIPT = fileURLToPath(new URL("./import-machine.js", import.meta.url));

/** The file and the export that `machine.js:name` or `machine.ts` names. */
export function scriptOf(target: string): { file: string; name: string } | undefined {
  const [, file, name = ""] = /^(.+\.(?:[cm]?[jt]s|[jt]sx))(?::([^:/\\]+))?$/.exec(target) ?? [];
  return file === undefined ? undefined : { file, name };
}

/** Imports an XState machine in another process, and gives its JSON. What the module prints goes to standard error. */
export async function runImporter({ file, name }: { file: string; name: string }): Promise<Buffer> {
  if (!existsSync(file)) throw new CommandFailure("usage", `${file} cannot be read: there is no such file.`);
  const importer = spawn(process.execPath, [SCRIPT, file, name], { stdio: ["ignore", 2, 2, "pipe"] });
  const output = importer.nodeChildProcess.then(({ stdio }) => buffer(stdio[3] as Readable));
  const [json] = await Promise.all([output, importer]).catch(() => {
    // It has said why on standard error.
    throw new CommandFailure("model", "");
  });
  if (json.length === 0) throw new CommandFailure("model", `${file} ended the process while it was imported.`);
  return json;
}
