import { expect, it } from "vitest";
import {
  errorsOf,
  example,
  inside,
  namesIn,
  nestingIn,
  onePart,
  successionsIn,
  transitionsIn,
  walk,
} from "../support/models.ts";

it("models three tiers as parts, with regions and a flow from each tier to the next", () => {
  const model = walk(example("assistant-tiers.yaml"));
  const settings = model.stateView("Assistant.settings");
  expect(settings.states.filter((state) => !state.parent_state)).toHaveLength(5);
  expect(settings.states.filter((state) => state.is_parallel).map((state) => state.name)).toEqual(["hybrid_mode"]);
  expect(nestingIn(settings)).toEqual(
    expect.arrayContaining(["hybrid_mode/code/off*", "hybrid_mode/data/off*", "hybrid_mode/data/on"]),
  );
  expect(model.stateView("Assistant.mid_turn").states).toHaveLength(6);
  expect(model.stateView("Assistant.turn").states[0]).toMatchObject({
    entry_action: "start_timer",
    do_action: "stream_reply",
    exit_action: "stop_timer",
  });

  const flow = model.actionView();
  expect(flow.item_flows.map(({ source, target }) => [namesIn(flow).get(source), namesIn(flow).get(target)])).toEqual([
    ["publish_mode", "adopt_mode"],
    ["open_turn", "begin_loop"],
  ]);
  const { id: actionId } = flow.actions.find((action) => action.name === "prepare_turn");
  expect(successionsIn(model.actionView("Assistant.turn", { actionId }))).toEqual([
    "(start) > find_context",
    "find_context > open_turn",
    "open_turn > (done)",
  ]);
  expect(model.warnings).toEqual([]);
});

it("has the mind's four states and exactly its eight moves", () => {
  const view = walk(example("mind.yaml")).stateView();
  expect(nestingIn(view)).toEqual(["failed", "idle*", "interrupting", "turning"]);
  expect(transitionsIn(view)).toEqual([
    "failed > idle: revive",
    "idle > failed: die",
    "idle > turning: open_turn",
    "interrupting > failed: die",
    "interrupting > idle: finish_turn",
    "turning > failed: die",
    "turning > idle: finish_turn",
    "turning > interrupting: interrupt [same turn]",
  ]);
});

it("finds a parent by a list, in any order of declaration, and crosses levels", () => {
  const states = [inside(["b", "x"], "deep"), inside("a", "x"), inside("b", "x"), "a", "b"];
  const view = walk(onePart({ states, transitions: [{ from: ["a", "x"], to: "deep" }] })).stateView();
  expect([nestingIn(view), transitionsIn(view)]).toEqual([["a", "a/x", "b", "b/x", "b/x/deep"], ["x > deep"]]);
});

it.each([
  [
    "parent-cycle at types.T.states[0].parent_state",
    { states: [inside("b", "a"), inside("a", "b"), inside("a", "c")] },
  ],
  ["parent-cycle at types.T.actions[0].parent_action", { actions: [{ name: "a", parent_action: "a" }] }],
  [
    "ambiguous-reference at types.T.transitions[0].to",
    { states: ["a", "b", inside("a", "x"), inside("b", "x")], transitions: [{ from: "a", to: "x" }] },
  ],
  [
    "multiple-initial-states at types.T.states[2].initial",
    { states: ["a", inside("a", "x", { initial: true }), inside("a", "y", { initial: true })] },
  ],
  ["wrong-kind at types.T.actions[0].parent_action", { actions: [{ name: "a", parent_action: "m" }], merges: ["m"] }],
])("reports %s", (error, type) => {
  expect(errorsOf(onePart(type))).toEqual([error]);
});
