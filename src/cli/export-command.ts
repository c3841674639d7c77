import { writeBundle } from "../formats/bundle/write-bundle.ts";
import { decodeType } from "../model/encoding.ts";
import { checkTarget, loadTarget, type TargetOptions } from "./load-target.ts";

/** A Python model's bundle as the exporter wrote it, or a file's as it is read. */
export async function exportCommand(target: string, options: TargetOptions): Promise<void> {
  const loaded = await loadTarget(target, options);
  if (loaded.fileName === undefined) return void process.stdout.write(loaded.bytes);
  const { types: summaries, root } = (await checkTarget(loaded, options)).bundle;
  const types = new Map([...summaries].map(([name, { text }]) => [name, decodeType(text)]));
  process.stdout.write(writeBundle(types, root));
}
