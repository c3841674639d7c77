// Lets Node itself load the TypeScript in `src`. Under Vitest's loader each use of an import calls a getter, and under
// tsx each new closure is given its name by a call. Either makes the engine's tests take over half as long again.

import { readFile } from "node:fs/promises";
import { register } from "node:module";
import { fileURLToPath } from "node:url";
import { isMainThread } from "node:worker_threads";

const SOURCE = new URL("../../src/", import.meta.url).href;

// Node loads this file a second time, on the thread that runs hooks.
if (isMainThread) register(import.meta.url);

export async function load(url, context, nextLoad) {
  if (!url.startsWith(SOURCE) || !url.endsWith(".ts")) return nextLoad(url, context);
  const { transform } = await import("esbuild");
  const file = fileURLToPath(url);
  const options = { loader: "ts", target: "es2023", sourcefile: file, sourcemap: "inline", sourcesContent: false };
  const { code } = await transform(await readFile(file), options);
  return { format: "module", source: code, shortCircuit: true };
}
