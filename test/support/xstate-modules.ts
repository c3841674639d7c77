import { createRequire } from "node:module";
import { join } from "node:path";
import { describeMachine } from "../../src/formats/xstate/describe-machine.ts";
import { ROOT } from "./paths.ts";
import { folderWith } from "./python-models.ts";

const IMPORTS =
  "and, assertEvent, assign, cancel, createActor, createMachine, enqueueActions, fromPromise, log, not, or, raise, sendTo, setup, stateIn";

/** The command line asks V8 for each function's closure. Functions that use only their parameters and XState have none. */
const WITHOUT_CLOSURES = {
  file: "machine.js",
  placeOf: () => ({ file: "machine.js", line: 1 }),
  statePlaces: () => () => undefined,
  isOfXState: () => false,
  capturedBy: () => [],
};

/** The values of these expressions, which may use XState's functions. Vitest would rewrite a module that it imports. */
export function load(...sources) {
  const xstate = JSON.stringify(join(ROOT, "node_modules/xstate"));
  const text = `const { ${IMPORTS} } = require(${xstate});\nmodule.exports = [\n${sources.join(",\n")}];`;
  return createRequire(import.meta.url)(join(folderWith({ "machines.cjs": text }), "machines.cjs"));
}

/** What the command line makes of a module's machine. */
export const described = (machine) => JSON.stringify(describeMachine(machine, "m", WITHOUT_CLOSURES));
