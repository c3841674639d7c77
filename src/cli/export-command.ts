import { BUNDLE_FORMAT } from "../model/bundle.ts";
import { definitionOf } from "../walker/summarize-type.ts";
import { checkTarget, loadTarget, type TargetOptions } from "./load-target.ts";

/** A Python model's bundle as the exporter wrote it, or a file's as it is read. */
export async function exportCommand(target: string, options: TargetOptions): Promise<void> {
  const loaded = await loadTarget(target, options);
  if (loaded.fileName === undefined) return void process.stdout.write(loaded.bytes);
  const { types: summaries, root } = (await checkTarget(loaded, options.name)).bundle;
  const types = new Map([...summaries].map(([name, summary]) => [name, definitionOf(summary)]));
  process.stdout.write(`${JSON.stringify({ format: BUNDLE_FORMAT, types, root }, asPlainJson, 2)}\n`);
}

function asPlainJson(key: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  // An empty list under a key is that key's default. One inside a list is an empty branch, and must stay.
  return Array.isArray(value) && value.length === 0 && !/^\d+$/.test(key) ? undefined : value;
}
