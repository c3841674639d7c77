import { connect, inside, onePart, system } from "./models.ts";

// Small models that are much work.

const range = (length, make) => Array.from({ length }, (_, index) => make(index));

/** `count` regions that all take one event. With scenarios, each region has a guard of its own. */
export function regions(count, scenarios = 0) {
  const states = range(count, (i) => [
    inside("all", `r${i}`),
    inside(`r${i}`, `a${i}`, { initial: true }),
    inside(`r${i}`, `b${i}`),
  ]);
  const transitions = range(count, (i) => [
    { from: `a${i}`, to: `b${i}`, event: "tick", guard: scenarios > 0 ? `g${i}` : undefined },
    { from: `b${i}`, to: `a${i}`, event: "tick" },
  ]);
  return onePart({
    states: [{ name: "all", initial: true, is_parallel: true }, ...states.flat()],
    transitions: transitions.flat(),
    scenarios: range(scenarios, (i) => ({ name: `s${i}`, events: Array(10).fill("tick") })),
  });
}

/** One item flow with `count` senders and as many receivers, which the action view draws as their product. */
export function arrows(count) {
  const a = { actions: range(count, (i) => ({ name: `x${i}`, emits: "item" })) };
  const b = {
    states: range(count, (i) => ({ name: `s${i}`, initial: i === 0 })),
    actions: range(count, (i) => `y${i}`),
    transitions: range(count, (i) => ({ from: `s${i}`, to: `s${(i + 1) % count}`, event: "item", effect: `y${i}` })),
  };
  return system({ a, b }, { edges: [connect("a.out", "b.in")] });
}

/** One part with `count` ports, each of which sends an item of its own kind to a part of its own. */
export function hub(count) {
  const actions = range(count, (i) => ({ name: `x${i}`, emits: { port: `o${i}`, item_kind: `k${i}` } }));
  const parts = [{ name: "hub", type: "Hub" }, ...range(count, (i) => ({ name: `p${i}`, type: "Leaf" }))];
  const edges = range(count, (i) => connect(`hub.o${i}`, `p${i}.in`));
  return { types: { Root: { edges }, Hub: { actions }, Leaf: {} }, root: { name: "M", type: "Root", parts } };
}

/** A cycle of `count` states, `s0` to the last, which moves on at each of the given events. */
export function cycle(count, ...moves) {
  const states = Array.from({ length: count }, (_, index) => ({ name: `s${index}`, initial: index === 0 }));
  const transitions = states.flatMap(({ name }, index) =>
    moves.map((move) => ({ from: name, to: `s${(index + 1) % count}`, ...move })),
  );
  return { states, transitions };
}

/**
 * Parts `p0` and up, each a cycle. A part's `tick` moves it and, by an item, its neighbour. Each has a state `never`,
 * which nothing leads to. Where `states` is even, half of all configurations can be reached.
 */
export function ring(parts, states) {
  const part = cycle(states, { event: "tick", effect: "pass" }, { event: "nudge" });
  const names = Array.from({ length: parts }, (_, index) => `p${index}`);
  return {
    types: {
      Part: {
        states: [...part.states, "never"],
        transitions: part.transitions,
        actions: [{ name: "pass", emits: { port: "out", item_kind: "nudge" } }],
      },
      Ring: { edges: names.map((name, index) => connect(`${name}.out`, `${names[(index + 1) % parts]}.in`)) },
    },
    root: { name: "Ring", type: "Ring", parts: names.map((name) => ({ name, type: "Part" })) },
  };
}

/** One machine with a region of each size. Region `r0` is a cycle on the event `e0`, and so on. Nothing leads to `never`. */
export function cyclingRegions(sizes) {
  const machine = { states: [{ name: "all", initial: true, is_parallel: true }, "never"], transitions: [] };
  for (const [index, states] of sizes.entries()) {
    const region = `r${index}`;
    const own = cycle(states, { event: `e${index}` });
    machine.states.push(
      { name: region, parent_state: "all" },
      ...own.states.map(({ name, initial }) => ({ name: region + name, initial, parent_state: region })),
    );
    machine.transitions.push(
      ...own.transitions.map(({ from, to, event }) => ({ from: region + from, to: region + to, event })),
    );
  }
  return onePart(machine);
}

/**
 * One machine of `count` states, nested up to three deep, with a third more transitions than states. Each has a label,
 * and a tenth of them cross the border of a composite state.
 */
export function nestedMachine(random, count) {
  const states = [];
  const transitions = [];
  const link = (from, to) =>
    transitions.push({
      from: from.name,
      to: to.name,
      event: `event_${transitions.length}`,
      guard: random.maybe("is_ready", 0.3),
      effect: random.maybe("report", 0.3),
    });
  function fill(parent, size, depth) {
    const level = [];
    for (const end = states.length + size; states.length < end; ) {
      const state = { name: `state_${states.length}`, parent_state: parent?.name, initial: level.length === 0 };
      states.push(state);
      if (level.length > 0) link(random.pick(level.slice(-3)), state);
      level.push(state);
      const inside = Math.min(end - states.length, 3 + random.int(Math.ceil(size / 5)));
      if (depth < 3 && inside > 1 && random.int(5) === 0) fill(state, inside, depth + 1);
    }
    for (const state of level) if (random.int(3) === 0) link(state, random.pick(level));
  }
  fill(undefined, count, 1);
  for (let added = 0; added < count * 0.14; added++) link(random.pick(states), random.pick(states));
  return onePart({ states, transitions, actions: ["report"] });
}

/** The models `States` and `Actions`, each one chain of this length. */
export function chains(length) {
  const names = range(length, (index) => `n${index}`);
  const links = names.slice(1).map((to, index) => ({ from: names[index], to }));
  return {
    states: onePart({ states: names, transitions: links }, "States"),
    actions: onePart({ actions: names, successions: links }, "Actions"),
  };
}

/**
 * Three bins of up to `size - 1` pieces each, which fill, drain and even each other out. Nearly all of its `2 * size ** 3`
 * configurations come from the counters, and the steps that compare them read all three.
 */
export function bins(size) {
  const names = ["a", "b", "c"];
  const moves = names.flatMap((bin, index) => {
    const [next, other] = [names[(index + 1) % 3], names[(index + 2) % 3]];
    return [
      { from: "filling", event: `fill_${bin}`, if: `${bin} < most`, do: `${bin} := ${bin} + 1` },
      { from: "draining", event: `drain_${bin}`, if: `${bin} > 0`, do: `${bin} := ${bin} - 1` },
      {
        from: "filling",
        event: `even_${bin}`,
        if: `${bin} > ${next} and ${next} <= ${other}`,
        do: `${bin} := ${bin} - 1; ${next} := ${next} + 1`,
      },
    ];
  });
  return onePart({
    variables: [
      ...names.map((name) => ({ name, initial: 0, range: [0, size - 1] })),
      { name: "most", initial: size - 1 },
    ],
    states: [{ name: "filling", initial: true }, "draining"],
    transitions: [
      { from: "filling", to: "draining", event: "turn" },
      { from: "draining", to: "filling", event: "turn" },
      ...moves.map(({ do: _, ...move }) => ({ ...move, to: move.from, effect: move.event })),
    ],
    actions: moves.map(({ event, do: statements }) => ({ name: event, do: statements })),
  });
}
