import { connect, system } from "./models.ts";

// Seeded random systems with data. Every number stays among a few, so that a plain search has an end.

export const STATES = ["s0", "s1", "s2"];
const ITEMS = ["x", "y"];
const LEVELS = [0, 1, 2];

function randomType(random, below) {
  const number = (event) =>
    random.pick([
      "a",
      "b",
      "limit",
      String(random.int(3)),
      ...(event ? ["event.n"] : []),
      ...below.map((part) => `${part}.a`),
    ]);
  const comparison = (event) =>
    random.pick([
      () => `${number(event)} ${random.pick(["<", "<=", "==", "!="])} ${number(event)}`,
      () => `${number(event)} ${random.pick(["<", "=="])} ${random.int(3)}`,
      () => `level ${random.pick(["<", ">", "==", ">="])} ${random.int(3)}`,
      () =>
        random.pick([
          "flag",
          "not flag",
          `in(${random.pick(STATES)})`,
          ...below.map((part) => `${part}=${random.pick(STATES)}`),
        ]),
    ])();
  const condition = (event) =>
    random.int(4) > 0 ? comparison(event) : `${comparison(event)} ${random.pick(["and", "or"])} ${comparison(event)}`;
  const block = (event, depth) =>
    [statement(event, depth), ...random.times(2 - depth, () => statement(event, depth))].join("; ");
  function statement(event, depth) {
    const variable = random.pick(["a", "b", ...below.map((part) => `${part}.b`)]);
    const kinds = [
      () => `${variable} := (${number(event)} + 1) % 3`,
      () => `${variable} := (${number(event)} + 1) % 3`,
      () => `${variable} := ${number(event)}`,
      () => `flag := ${condition(event)}`,
      () => `send ${random.pick(ITEMS)}(n: ${number(event)}) via out`,
      () => `send ${random.pick(ITEMS)}(n: ${number(event)}) via out`,
      () => `if ${condition(event)} { raise again(n: ${number(event)}) }`,
      () =>
        random.int(3) === 0 ? `if ${comparison(event)} and ${comparison(event)} { fail "no" }` : "flag := not flag",
      () => (random.int(3) === 0 ? `b := min(2, 1 / ${number(event)} * 0 + b)` : "a := b"),
      ...(depth > 0 ? [] : [() => `if ${condition(event)} { ${block(event, 1)} } else { ${block(event, 1)} }`]),
    ];
    return random.pick(kinds)();
  }
  const fields = [{ name: "n", values: LEVELS }];
  return {
    variables: [
      { name: "a", initial: 0 },
      { name: "b", initial: random.int(3), range: [0, 2] },
      { name: "limit", initial: 1 },
      { name: "flag", initial: false },
      { name: "level", external: true, range: [0, 2] },
    ],
    events: [...["go", ...ITEMS].map((name) => ({ name, fields })), { name: "again", internal: true, fields }],
    states: STATES.map((name, index) => ({
      name,
      initial: index === 0,
      entry_actions: random.maybe("entering", 0.15),
    })),
    transitions: STATES.flatMap((from) =>
      random.some(["go", "again", ...ITEMS], 1).map((event) => ({
        from,
        to: random.pick(STATES),
        event,
        if: random.maybe(condition(true), 0.5),
        effect: random.maybe(random.pick(["one", "two"]), event === "go" ? 0.9 : 0.4),
      })),
    ),
    actions: [
      { name: "one", do: block(true, 0) },
      { name: "two", do: block(true, 0) },
      { name: "entering", do: statement(false, 1) },
    ],
  };
}

/** A root with a machine of its own, and one part below it. */
export function randomDataSystem(random) {
  const ends = ["p.", ""];
  const edges = random.times(2, () => connect(`${random.pick(ends)}out`, `${random.pick(ends)}in`));
  const model = system({ p: randomType(random, []) }, { ...randomType(random, ["p"]), edges });
  model.root.parts[0].values = { limit: random.int(3) };
  return model;
}

/** As text for the product, and as a function of a step's answer that shares nothing with it. */
export function randomQuestion(random) {
  function atom() {
    const part = random.pick(["", "p"]);
    const key = [part, random.pick(["a", "b"])].filter(Boolean).join(".");
    const state = random.pick(STATES);
    const value = random.int(3);
    return random.pick([
      { text: part ? `${part}=${state}` : state, holds: ({ configuration }) => configuration[part].includes(state) },
      { text: `${key} == ${value}`, holds: ({ values }) => values[key] === value },
      { text: `${key} + p.a > ${value}`, holds: ({ values }) => values[key] + values["p.a"] > value },
    ]);
  }
  const [first, second] = [atom(), atom()];
  return random.pick([
    first,
    { text: `${first.text} and ${second.text}`, holds: (end) => first.holds(end) && second.holds(end) },
    { text: `${first.text} and not ${second.text}`, holds: (end) => first.holds(end) && !second.holds(end) },
    { text: `${first.text} or ${second.text}`, holds: (end) => first.holds(end) || second.holds(end) },
  ]);
}
