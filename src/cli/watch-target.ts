import { existsSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import { isSysmlName } from "../formats/format.ts";
import { SetupError } from "../service/setup-error.ts";
import { CommandFailure } from "./exit.ts";
import { fileOf, isPython, type LoadedTarget, loadTarget, type TargetOptions } from "./load-target.ts";
import { isForeign } from "./sysml-target.ts";
import { tell } from "./terminal.ts";

/** An editor's save is often several writes, and chokidar reports none that follows another within 50 ms. */
const SETTLE_MS = 60;
const DEEPEST_FOLDER = 6;

/** A Python model may import any file beside it, or in its package. */
function pythonFolder(target: string): string {
  const file = fileOf(target);
  let folder = file ? dirname(resolve(file)) : process.cwd();
  while (existsSync(join(dirname(folder), "__init__.py"))) folder = dirname(folder);
  return folder;
}

/** Loads the target when `turn` resolves. Most of Python's time goes into importing tg-model, so that is done ahead. */
async function loadAfter(turn: Promise<void>, target: string, options: TargetOptions): Promise<LoadedTarget> {
  let early = isPython(target) ? loadTarget(target, options, { turn }) : undefined;
  // What made it fail ahead of its turn may be mended by then.
  early?.catch(() => {
    early = undefined;
  });
  await turn;
  return early ?? loadTarget(target, options);
}

/** Gives `work` the target now and after every save, one run at a time, until the process is ended. A failed run is told. */
export async function watchTarget(
  target: string,
  options: TargetOptions,
  work: (loading: Promise<LoadedTarget>) => Promise<void>,
): Promise<never> {
  const valuesFile = options.values;
  const root = isPython(target) ? pythonFolder(target) : resolve(fileOf(target) ?? target);
  const isPythonModel = isPython(target);
  const isRead = isPythonModel ? (path: string) => path.endsWith(".py") : isSysmlName;
  const roots = valuesFile === undefined ? [root] : [root, resolve(valuesFile)];
  const watcher = watch(roots, {
    ignoreInitial: true,
    depth: isPythonModel ? DEEPEST_FOLDER : undefined,
    ignored: (path, stats) =>
      !roots.includes(path) &&
      // To see a file come back that is missing, chokidar watches the folder above it.
      (isPythonModel || path.startsWith(join(root, sep))) &&
      (isForeign(path) || (stats?.isFile() === true && !isRead(path))),
  });
  watcher.on("error", (thrown) => tell(`warning: ${(thrown as Error).message}`));
  let saved = Promise.resolve();
  await new Promise<void>((ready) => watcher.once("ready", ready));

  for (;;) {
    const turn = saved.then(() => sleep(SETTLE_MS));
    const loading = loadAfter(turn, target, options);
    await turn;
    // Listening starts before the run, so that a save during it is not lost.
    saved = new Promise((changed) => watcher.once("all", () => changed()));
    await work(loading).catch((thrown) => {
      if (!(thrown instanceof CommandFailure || thrown instanceof SetupError)) throw thrown;
      if (thrown.message) tell(`error: ${thrown.message}`);
    });
    tell(`Watching ${target}`);
  }
}
