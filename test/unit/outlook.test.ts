import { expect, it } from "vitest";
import { connect, example, inside, namesIn, onePart, system, walk } from "../support/models.ts";
import { machine, open, stepsOf } from "../support/systems.ts";

const model = system(
  {
    a: machine("idle > busy: go [ready] / ping", "idle > off: quit", "busy > idle: rest"),
    b: machine("dark > lit: ping [plugged]"),
  },
  { edges: [connect("a.out", "b.in")] },
);
const outlook = (steps, guards?) => open(model).simulate({ steps, outlook: { guards } }).outlook;

it("offers the inputs that a transition waits for, with the guards that they ask", () => {
  expect(outlook([])).toMatchObject({
    inputs: [
      { step: { part: "a", event: "go" }, outcome: "fired", to: ["busy"] },
      { step: { part: "a", event: "quit" }, outcome: "fired", to: ["off"] },
    ],
    guards: [
      { part: "a", name: "ready", value: true },
      { part: "b", name: "plugged", value: true },
    ],
  });
  expect(outlook([], { a: { ready: false } }).inputs.map(({ step, outcome }) => [step, outcome])).toEqual([
    [{ part: "a", event: "go", guards: { a: { ready: false } } }, "guard_failed"],
    [{ part: "a", event: "quit" }, "fired"],
  ]);
  expect(() => outlook([], { a: { redy: false } })).toThrow('`outlook`: "a" has no guard "redy".');
});

it("names the active states and the last step's transitions by the view's ids", () => {
  const view = walk(model).stateView("M", { depth: 1 });
  const { state_ids, transition_ids, part_ids } = outlook(stepsOf("a.go"));
  expect(state_ids.map((id) => namesIn(view).get(id))).toEqual(["busy", "lit"]);
  expect(transition_ids.map((id) => view.transitions.find((each) => each.id === id).trigger)).toEqual(["go", "ping"]);
  expect(part_ids).toEqual([...new Set(view.states.map(({ parent_part_id }) => parent_part_id))]);
  expect(outlook(stepsOf("a.go", "a.quit")).transition_ids).toEqual([]);
});

it("marks the state that a flat machine draws around the active one", () => {
  const flat = onePart({ semantics: "tg-model", states: ["outer", inside("outer", "inner", { initial: true })] });
  const { state_ids } = open(flat).simulate({ steps: [], outlook: {} }).outlook;
  expect(state_ids.map((id) => namesIn(walk(flat).stateView()).get(id))).toEqual(["inner", "outer"]);
});

it.each(["pump-station.yaml", "helpdesk-agent.yaml", "elevator.mmd", "media-player.json", "turnstile.scxml"])(
  "foretells what each step does in %s, and names only what is drawn",
  (file) => {
    const { simulate } = open(example(file));
    const { states, transitions } = walk(example(file), { name: "M" }).stateView(undefined, { depth: 9 });
    const drawn = [...states, ...transitions].map(({ id }) => id);
    const steps = [];
    for (let turn = 0; turn < 12; turn++) {
      const { inputs, state_ids, transition_ids } = simulate({ steps, outlook: {} }).outlook;
      expect(drawn).toEqual(expect.arrayContaining([...state_ids, ...transition_ids]));
      for (const { step, outcome } of inputs) expect(simulate([...steps, step]).steps.at(-1).outcome).toBe(outcome);
      if (inputs.length > 0) steps.push(inputs[turn % inputs.length].step);
    }
    expect(steps.length).toBeGreaterThan(0);
  },
);
