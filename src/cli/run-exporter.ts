import { readFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import spawn, { type SubprocessError } from "nano-spawn";
import type { Locate } from "../model/diagnostic.ts";
import { SetupError } from "../service/setup-error.ts";
import { CommandFailure } from "./exit.ts";
import { shownPath } from "./shown-path.ts";

const SCRIPT = fileURLToPath(new URL("../formats/tg-model/export_bundle.py", import.meta.url));

const UNFIT_PYTHON = 2;
const NOT_IN_CHECKOUT = 3;

/** The other commit lacks the module or the root class. */
export class NotInCheckout extends Error {}

export interface ExporterOptions {
  findsPlaces?: boolean;
  /** A file with values for the model. */
  values?: string;
  /** Runs in `folder`, and imports from `copy` whatever it would import from the working `tree`. */
  checkout?: { tree: string; copy: string; folder: string };
}

/** By type and by list, each entry's file and line. The list `type` has the class's own. */
type Places = Record<string, Record<string, ([file: string, line: number] | null)[]>>;

/** Runs the exporter on `file.py:Root` or `package.module:Root`. If it fails, it has said why on standard error. */
export async function runExporter(
  python: string,
  target: string,
  { findsPlaces, values, checkout }: ExporterOptions,
): Promise<{ bytes: Buffer; locate?: Locate }> {
  const flags = [
    ...(findsPlaces ? ["--places"] : []),
    ...(values === undefined ? [] : [`--values=${values}`, "--values-on-stdin"]),
    ...(checkout ? ["--checkout", checkout.tree, checkout.copy] : []),
  ];
  const program = basename(python) === python ? python : resolve(python);
  const { stdout } = await spawn(program, [SCRIPT, ...flags, "--", target], {
    cwd: checkout?.folder,
    stdin: values === undefined ? "ignore" : { string: await valuesAsJson(values) },
    stderr: "inherit",
  }).catch(({ cause, exitCode }: SubprocessError) => {
    if (cause) throw cannotRun(python, cause as NodeJS.ErrnoException);
    if (exitCode === UNFIT_PYTHON) throw new SetupError("");
    throw checkout && exitCode === NOT_IN_CHECKOUT ? new NotInCheckout() : new CommandFailure("model", "");
  });
  const start = findsPlaces ? stdout.indexOf("\n") + 1 : 0;
  // `spawn` takes the last line's end off.
  const bytes = Buffer.from(`${stdout.slice(start)}\n`);
  return { bytes, locate: findsPlaces ? locateAmong(JSON.parse(stdout.slice(0, start))) : undefined };
}

/** Python has no reader for YAML. The exporter opens the file only to name a wrong value's line. */
export async function valuesAsJson(file: string): Promise<string> {
  const text = await readFile(file, "utf8").catch(({ message }: Error) => {
    throw new CommandFailure("usage", `${file} cannot be read: ${message}.`);
  });
  const { load, YAMLException } = await import("js-yaml");
  try {
    return JSON.stringify(load(text) ?? {}, (_, value) =>
      Number.isFinite(value) || typeof value !== "number" ? value : String(value),
    );
  } catch (thrown) {
    if (!(thrown instanceof YAMLException)) throw thrown;
    throw new CommandFailure("model", `${file}:${(thrown.mark?.line ?? 0) + 1}: ${thrown.reason}.`);
  }
}

function cannotRun(python: string, { code }: NodeJS.ErrnoException): SetupError {
  const advice =
    "Install Python 3.11 or later with `pip install thundergraph-model`, or name one with --python or PYTHON.";
  return new SetupError(`${JSON.stringify(python)} could not be run (${code}). ${advice}`);
}

/** What has no place of its own gets that of its class, and what is in no type that of the root's, which is the first. */
function locateAmong(places: Places): Locate {
  const types = new Map(Object.entries(places));
  const [root] = types.values();
  return (paths) =>
    paths.map(([top, typeName = "", list = "", index = 0]) => {
      const lists = (top === "types" && types.get(String(typeName))) || root;
      const place = (top === "types" && lists?.[list]?.[Number(index)]) || lists?.type?.[0];
      return place ? { file: shownPath(place[0]), line: place[1] } : undefined;
    });
}
