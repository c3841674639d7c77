import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { CommandFailure } from "./exit.ts";
import { CHANNELS, type Checkout, resultOf, runModelCode } from "./run-model-code.ts";

const SCRIPT = fileURLToPath(new URL("./import-machine.js", import.meta.url));

/** The file and the export that `machine.js:name` or `machine.ts` names. */
export function scriptOf(target: string): { file: string; name: string } | undefined {
  const [, file, name = ""] = /^(.+\.(?:[cm]?[jt]s|[jt]sx))(?::([^:/\\]+))?$/.exec(target) ?? [];
  return file === undefined ? undefined : { file, name };
}

/** Imports an XState machine in another process, and gives its JSON. What the module prints goes to standard error. */
export async function runImporter(
  { file, name }: { file: string; name: string },
  checkout?: Checkout,
): Promise<Buffer> {
  if (!existsSync(file)) throw new CommandFailure("usage", `${file} cannot be read: there is no such file.`);
  const args = [SCRIPT, file, name, ...(checkout ? CHANNELS.map(String) : [])];
  return resultOf(await runModelCode(process.execPath, args, { resultOn: 3, checkout }), file);
}
