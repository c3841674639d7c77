import { readFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Locate } from "../model/diagnostic.ts";
import { SetupError } from "../service/setup-error.ts";
import { CommandFailure, UnreadableModel } from "./exit.ts";
import { CHANNELS, type Checkout, resultOf, runModelCode } from "./run-model-code.ts";
import { shownPath } from "./shown-path.ts";

const SCRIPT = fileURLToPath(new URL("../formats/tg-model/exporter", import.meta.url));

const UNFIT_PYTHON = 2;

export interface ExporterOptions {
  findsPlaces?: boolean;
  /** A file with values for the model. */
  values?: string;
  checkout?: Checkout;
  /** Python starts and imports tg-model at once, and reads the model and its values only after this. */
  turn?: Promise<void>;
}

/** By type and by list, each entry's file and line. The list `type` has the class's own. */
type Places = Record<string, Record<string, ([file: string, line: number] | null)[]>>;

/** Runs the exporter on `file.py:Root` or `package.module:Root`. If it fails, it has said why on standard error. */
export async function runExporter(
  python: string,
  target: string,
  { findsPlaces, values, checkout, turn }: ExporterOptions,
): Promise<{ source: Buffer; locate?: Locate }> {
  const flags = [
    ...(findsPlaces ? ["--places"] : []),
    ...(values === undefined ? [] : [`--values=${values}`, "--values-on-stdin"]),
    ...(turn ? ["--wait"] : []),
    ...(checkout ? [`--checkout=${CHANNELS[0]}`] : []),
  ];
  const program = basename(python) === python ? python : resolve(python);
  const readValues = async (): Promise<string> => (values === undefined ? "" : valuesAsJson(values));
  const input = turn ? turn.then(async () => `\n${await readValues()}`) : await readValues();
  const ran = await runModelCode(program, [SCRIPT, ...flags, "--", target], { resultOn: 1, input, checkout }).catch(
    (thrown: NodeJS.ErrnoException) => {
      throw thrown.syscall?.startsWith("spawn") ? cannotRun(python, thrown) : thrown;
    },
  );
  if (ran.exitCode === UNFIT_PYTHON) throw new SetupError("");
  const result = resultOf(ran, target);
  const start = findsPlaces ? result.indexOf("\n") + 1 : 0;
  const locate = start > 0 ? locateAmong(JSON.parse(result.toString("utf8", 0, start))) : undefined;
  return { source: result.subarray(start), locate };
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
    const line = (thrown.mark?.line ?? 0) + 1;
    const error = { code: "unreadable-model", message: `${thrown.reason}.`, path: "", file: shownPath(file), line };
    throw new UnreadableModel([error], `${file}:${line}: ${error.message}`);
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
