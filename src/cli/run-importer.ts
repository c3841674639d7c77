import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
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
  const child = spawn(process.execPath, [SCRIPT, file, name], { stdio: ["ignore", 2, 2, "pipe"] });
  const [json, [code]] = await Promise.all([buffer(child.stdio[3] as Readable), once(child, "close")]);
  if (code === 0 && json.length > 0) return json;
  throw new CommandFailure("model", code === 0 ? `${file} ended the process while it was imported.` : "");
}
