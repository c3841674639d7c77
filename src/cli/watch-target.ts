import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { watch } from "chokidar";
import { SetupError } from "../service/setup-error.ts";
import { CommandFailure } from "./exit.ts";
import { fileOf, isPython } from "./load-target.ts";
import { tell } from "./terminal.ts";

/** An editor's save is often several writes. */
const SETTLE_MS = 100;
const DEEPEST_FOLDER = 6;

/** A Python model may import any file beside it, or in its package. */
function pythonFolder(target: string): string {
  const file = fileOf(target);
  let folder = file ? dirname(resolve(file)) : process.cwd();
  while (existsSync(join(dirname(folder), "__init__.py"))) folder = dirname(folder);
  return folder;
}

/** Runs `work` now and after every save, one run at a time, until the process is ended. A failed run is told. */
export async function watchTarget(target: string, work: () => Promise<void>, valuesFile?: string): Promise<never> {
  const root = isPython(target) ? pythonFolder(target) : resolve(fileOf(target) ?? target);
  const isForeign = (path: string): boolean => /^(\..*|node_modules|__pycache__|site-packages)$/.test(basename(path));
  const roots = valuesFile === undefined ? [root] : [root, resolve(valuesFile)];
  const watcher = watch(roots, {
    ignoreInitial: true,
    depth: DEEPEST_FOLDER,
    ignored: (path, stats) =>
      !roots.includes(path) &&
      isPython(target) &&
      (isForeign(path) || (stats?.isFile() === true && !path.endsWith(".py"))),
  });
  watcher.on("error", (thrown) => tell(`warning: ${(thrown as Error).message}`));
  let saved = Promise.resolve();
  await new Promise<void>((ready) => watcher.once("ready", ready));

  for (;;) {
    await saved;
    await new Promise((settled) => setTimeout(settled, SETTLE_MS));
    // Listening starts before the run, so that a save during it is not lost.
    saved = new Promise((changed) => watcher.once("all", () => changed()));
    await work().catch((thrown) => {
      if (!(thrown instanceof CommandFailure || thrown instanceof SetupError)) throw thrown;
      if (thrown.message) tell(`error: ${thrown.message}`);
    });
    tell(`Watching ${target}`);
  }
}
