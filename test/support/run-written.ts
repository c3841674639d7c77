// Runs what the writers write in the engine that it is written for. Each gives `{states, values}` at the start and after each step.

import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import * as xstate from "xstate";
import { ROOT } from "./paths.ts";
import { open } from "./systems.ts";

const scion = createRequire(join(ROOT, "package.json"))("@scion-scxml/scxml");

/** `{a: {b: 1}}` as `{"a.b": 1}`. */
function flat(values, above = []) {
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) =>
      value && typeof value === "object"
        ? Object.entries(flat(value, [...above, key]))
        : [[[...above, key].join("."), value]],
    ),
  );
}

/** SCION leaves delays to its host. This keeps them as the recommendation says, and those that end together in order. */
class Timeouts {
  now = 0;
  #waiting = [];

  add(event, { delay, sendid }) {
    this.#waiting.push({ event, sendid, due: this.now + delay });
  }

  cancel(id) {
    this.#waiting = this.#waiting.filter(({ sendid }) => sendid !== id);
  }

  *until(end) {
    for (;;) {
      const [first] = this.#waiting.toSorted((a, b) => a.due - b.due);
      if (!first || first.due > end) break;
      this.#waiting.splice(this.#waiting.indexOf(first), 1);
      this.now = first.due;
      yield first.event;
    }
    this.now = end;
  }
}

/** A step's `wait`, which these tests write in whole milliseconds. */
const millisecondsIn = (wait) => Number(/^(\d+) ms$/.exec(wait)[1]);

/**
 * In place of an event, a step may have `wait`, or `awaits`: a state to which an invoked service is to lead. With
 * `isFollowedAtOnce`, the next event comes before what the machine has sent itself.
 */
export async function runInScion(text, steps, { path = "written.scxml", mayFail = false } = {}) {
  const model = await promisify(scion.documentStringToModel)(path, text);
  const prepared = await promisify(model.prepare.bind(model))();
  const external = [];
  const errors = [];
  const timeouts = new Timeouts();
  const chart = new scion.core.Statechart(prepared, {
    console: { log() {} },
    customSend(event, options) {
      if (event.target === "#_internal") this.raise(event);
      else if (options?.delay) timeouts.add(event, { ...options, sendid: event.sendid ?? options.sendid });
      else external.push(event);
    },
    customCancel: (id) => timeouts.cancel(id),
  });
  chart.on("onError", (error) => errors.push(error));
  function settled() {
    for (const event of external) chart.gen(event);
    external.length = 0;
    if (errors.length > 0 && !mayFail) throw new Error(`SCION raised ${JSON.stringify(errors[0])}`);
    const states = chart.getFullConfiguration().filter((id) => !id.startsWith("$generated"));
    return { states: states.sort(), values: flat(chart.getSnapshot()[3]) };
  }
  chart.start();
  const run = [settled()];
  for (const { event, data, wait, awaits, isFollowedAtOnce } of steps) {
    if (wait) {
      for (const due of timeouts.until(timeouts.now + millisecondsIn(wait))) {
        if (!chart.isFinal()) chart.gen(due);
        settled();
      }
    } else if (awaits)
      await new Promise((resolve) => chart.on("onEntry", (id) => id === awaits && setImmediate(resolve)));
    else if (!chart.isFinal()) chart.gen({ name: event, data });
    if (!isFollowedAtOnce) run.push(settled());
  }
  return run;
}

/** Our own run, or nothing if a step does not come to rest. */
export function runHere(model, steps) {
  const {
    start,
    steps: taken,
    warnings = [],
  } = open(model).simulate(steps.map((step) => (step.wait ? step : { part: "", ...step })));
  if (warnings.some(({ code }) => code.startsWith("endless"))) return undefined;
  return [start, ...taken].map(({ configuration, values }) => ({ states: configuration[""].toSorted(), values }));
}

/** The machine that a written module exports. */
export function machineIn(text) {
  const module = { exports: {} };
  new Function("require", "module", transformSync(text, { format: "cjs" }).code)(() => xstate, module);
  return module.exports.machine;
}

const namesIn = (value) =>
  typeof value === "string" ? [value] : Object.entries(value).flatMap(([name, inner]) => [name, ...namesIn(inner)]);

export function runInXState(machine, steps) {
  const clock = new xstate.SimulatedClock();
  const actor = xstate.createActor(machine, { clock });
  // An error is thrown below, and not later by a timer.
  actor.subscribe({ error() {} });
  function settled() {
    const { value, context, error } = actor.getSnapshot();
    if (error) throw error;
    return { states: namesIn(value).sort(), values: flat(context) };
  }
  actor.start();
  return [
    settled(),
    ...steps.map(({ event, data, wait }) => {
      // The clock jumps before it fires, so a timer that another starts is only on time in small steps.
      if (wait) for (let left = millisecondsIn(wait); left > 0; left--) clock.increment(1);
      else if (actor.getSnapshot().status === "active")
        actor.send({ type: event, ...(typeof data === "object" ? data : { data }) });
      return settled();
    }),
  ];
}
