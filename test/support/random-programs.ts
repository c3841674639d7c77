// Seeded random data for the machines of `random-charts.ts`: variables, conditions and statements that never raise an error.

import { EVENTS, randomChart, withoutOwnHistory } from "./random-charts.ts";

const NUMBERS = ["n", "m", "box.size"];
const TEXTS = ["plain", "it's", 'a "b" <&> \\', "'); throw 1; ('", "]]> --> </scxml>", "`$n`", "待\u2028机"];
const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** `hasEvent` says whether the event at hand has the fields `k` and `on`. */
function codeFor(random, { hasEvent, states = [], raised = [], sent = [] }) {
  let localCount = 0;
  function number(locals, depth = 0) {
    const inner = () => number(locals, depth + 1);
    return random.pick([
      () => String(random.int(7) - 2),
      () => random.pick([...NUMBERS, ...locals, ...locals]),
      () => (hasEvent ? "event.k" : "0.5"),
      ...(depth < 2
        ? [
            () => `(${inner()} ${random.pick(["+", "-", "*"])} ${inner()})`,
            () => `${inner()} - ${inner()} ${random.pick(["/", "%"])} ${2 + random.int(2)}`,
            () =>
              random.pick([`abs(${inner()})`, `min(${inner()}, ${inner()})`, `max(${inner()}, 1, n)`, `-(${inner()})`]),
          ]
        : []),
    ])();
  }
  function condition(locals, depth = 0) {
    const inner = () => condition(locals, depth + 1);
    return random.pick([
      () => `${number(locals, 1)} ${random.pick(["<", "<=", ">", ">=", "==", "!="])} ${number(locals, 1)}`,
      () =>
        random.pick([
          "flag",
          `word ${random.pick(["==", "!="])} ${quoted(random.pick(TEXTS))}`,
          "later == null",
          "later != null",
        ]),
      () => (hasEvent ? "event.on" : "n < m"),
      () => (states.length > 0 ? `in(${random.pick(states)})` : "flag == (n > 0)"),
      ...(depth < 2 ? [() => `(${inner()} ${random.pick(["and", "or"])} ${inner()})`, () => `not (${inner()})`] : []),
    ])();
  }
  function statements(outer = [], depth = 0) {
    const locals = [...outer];
    const data = () => `(k: ${number(locals, 1)}, on: ${condition(locals, 2)})`;
    const block = () => `{ ${statements(locals, depth + 1)} }`;
    function local() {
      const value = number(locals);
      locals.push(`v${localCount++}`);
      return `let ${locals.at(-1)} = ${value}`;
    }
    const assign = () => `${random.pick(NUMBERS)} := (${number(locals)} + 1) % 9`;
    const kinds = [
      assign,
      assign,
      local,
      () =>
        random.pick([
          `flag := ${condition(locals)}`,
          `word := ${quoted(random.pick(TEXTS))}`,
          `later := ${random.pick(["null", "n"])}`,
        ]),
      ...raised.map((event) => () => `raise ${event}${data()}`),
      ...sent.map((event) => () => `send ${event}${data()} to self`),
      ...(depth < 2 ? [() => `if ${condition(locals)} ${block()}${random.int(2) ? ` else ${block()}` : ""}`] : []),
    ];
    return Array.from({ length: 1 + random.int(3) }, () => random.pick(kinds)()).join("\n");
  }
  return { condition: () => condition([]), statements };
}

function statesAround(states, name) {
  const parent = states.find((state) => state.name === states.find((each) => each.name === name)?.parent_state);
  return parent ? [parent, ...statesAround(states, parent.name)] : [];
}

/**
 * The type without that in which SCION departs from SCXML. For a transition between regions it leaves too few states, it
 * orders the entry and exit actions of regions by their depth, and it orders otherwise the transitions around regions and
 * those that stay in one.
 */
export function forScion(type) {
  const around = (name) => statesAround(type.states, name);
  const crosses = ({ from, to }) => around(from).find((state) => around(to).includes(state))?.is_parallel;
  const parallels = type.states.flatMap(({ name, is_parallel }) => (is_parallel ? name : []));
  const staysInRegion = ({ from, to = from }) => to === from && around(from).some((state) => state.is_parallel);
  const inRegions = type.states.filter(({ name }) => around(name).some((state) => state.is_parallel));
  const emptied = new Set(
    inRegions.flatMap(({ entry_actions = [], exit_actions = [] }) => [...entry_actions, ...exit_actions]),
  );
  return {
    ...type,
    transitions: type.transitions.filter(
      (each) => !crosses(each) && !staysInRegion(each) && !parallels.includes(each.from),
    ),
    actions: type.actions.map((action) => (emptied.has(action.name) ? { name: action.name } : action)),
  };
}

/** A type with nesting, regions and history, whose transitions and actions compute. */
export function randomChartWithData(random, options = {}) {
  const { states, transitions, actions } = withoutOwnHistory(randomChart(random, options));
  const names = states.filter(({ kind }) => !kind).map(({ name }) => name);
  const triggers = new Map(transitions.map(({ effect, event }) => [effect, event]));
  return {
    variables: [
      ...NUMBERS.map((name) => ({ name, initial: random.int(4) })),
      { name: "flag", initial: random.int(2) === 0 },
      { name: "word", initial: random.pick(TEXTS) },
      { name: "later", type: "number" },
    ],
    events: EVENTS.map((name) => ({
      name,
      fields: [
        { name: "k", type: "number" },
        { name: "on", type: "boolean" },
      ],
    })),
    guards: [{ name: "g", holds_when: codeFor(random, { states: names }).condition() }],
    states,
    transitions: transitions.map(({ guard, ...rest }) => ({
      ...rest,
      ...(guard === "h"
        ? { if: codeFor(random, { hasEvent: EVENTS.includes(rest.event), states: names }).condition() }
        : { guard }),
    })),
    actions: actions.map((action) => {
      const name = action.name ?? action;
      const event = triggers.get(name);
      // Only `a` and `c` lead to other events, so that few steps are endless.
      const code = codeFor(random, {
        hasEvent: EVENTS.includes(event),
        states: options.testsStatesInActions ? names : [],
        raised: event === "a" ? ["b"] : [],
        sent: options.sends && event === "c" ? ["d"] : [],
      });
      return { name, do: random.maybe(code.statements(), triggers.has(name) ? 0.8 : 0.3) };
    }),
  };
}

export function randomStepsWithData(random, length) {
  return Array.from({ length }, () => ({
    event: random.pick(EVENTS),
    data: { k: random.int(5), on: random.int(2) === 0 },
  }));
}
