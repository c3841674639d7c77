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
