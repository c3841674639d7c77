import { expect, it } from "vitest";
import { suggestFrom } from "../../src/model/nearest-name.ts";
import { onePart, prepare } from "../support/models.ts";

const NAMES = ["idle", "running", "on", "solving.draft", "wait_for_the_operator", "\ud8001", ""];

it.each([
  ["runing", "running"],
  ["idel", "idle"],
  ["IDLE", "idle"],
  ["no", "on"],
  ["draft", "solving.draft"],
  ["drafd", "solving.draft"],
])("takes %s for %s", (wrong, right) => {
  expect(suggestFrom(() => NAMES)(wrong)).toBe(` Did you mean "${right}"?`);
});

it.each(["stopped", "x", "1", "off", "wait_for_the_weather"])("has no name near %s", (wrong) => {
  expect(suggestFrom(() => NAMES)(wrong)).toBe("");
});

it("never offers a name that a reader made up", () => {
  const messages = (model) => {
    const { errors = [], warnings } = prepare(model, { name: "M" });
    return [...errors, ...warnings].map(({ message }) => message);
  };
  const transitions = [{ from: "a", to: "a", event: "go", guard: "inline" }];
  expect(messages(onePart({ states: ["a"], guards: ["<inline>"], transitions }))).toEqual([
    'The guard "inline" is not among the type\'s guards.',
  ]);
  expect(messages('<scxml><state><transition target="lost"/></state></scxml>')).toEqual(['There is no state "lost".']);
});
