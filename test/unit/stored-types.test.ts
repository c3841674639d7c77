import { describe, expect, it } from "vitest";
import { bindCode } from "../../src/model/code/bind-code.ts";
import { nodesOf } from "../../src/model/code/tree.ts";
import { decodeType, encodeType } from "../../src/model/encoding.ts";
import { resolveCheckedType } from "../../src/model/resolve-type.ts";
import { onePart, typeOf } from "../support/models.ts";

/** A type as encoding 2 stored it, read today. */
const stored = (type) => decodeType(JSON.stringify({ encoding: 2, ...type }));
const machineOf = (type) => resolveCheckedType(type).machine;
const named = (...names) => names.map((name) => ({ name }));

it("hashes a transition with `targets` alike, with or without the `to` that was stored beside them", () => {
  const states = [{ name: "a", initial: true }];
  const spare = { states, transitions: [{ from: "a", to: "a", targets: [], event: "go" }] };
  const plain = encodeType(typeOf(onePart({ states, transitions: [{ from: "a", targets: [], event: "go" }] })));
  expect(encodeType(stored(spare))).toBe(plain);
  expect(encodeType(typeOf(onePart(spare)))).toBe(plain);
});

describe("a stored condition", () => {
  const KEPT = ["half-open", "a/b", "2", "1e3", "a*b+1", "3rd", "#1", "true", "null", "event", "in", "é?", "a\\b"];
  const QUOTED = ["a:b", "a<b", ">", "it's", "'a'", "{x}", "a,b;", "-1", "-a", "a-", "50%", "1e999", "not-", "a:\\"];

  it.each([...KEPT, ...QUOTED])("still names the part and the state %s", (name) => {
    const never = `not ${name} AND (${name}=${name} or ${name}!=top.${name}) and ${name} == "top".${name}`;
    const type = stored({
      states: [{ name: "top" }, { name, parent_state: "top" }],
      guards: [{ name: "g", holds_when: never }],
      rules: [
        { name: "r", never },
        { name: "s", always_reachable: never },
      ],
    });
    const leaf = { machine: machineOf(type), children: new Map() };
    const diagnostics = resolveCheckedType(type).diagnostics.filter(({ severity }) => severity === "error");
    const { conditions } = bindCode({ ...leaf, children: new Map([[name, leaf]]) }, diagnostics);
    expect(diagnostics).toEqual([]);
    const tests = [...conditions.values()].flatMap(nodesOf).filter((node) => !node.operands);
    const each = [[name], [name, name], [name, name], [name, name]];
    expect(tests.map(({ part, state }) => [...part, state.name]).sort()).toEqual([...each, ...each, ...each].sort());
  });

  it.each(KEPT)("keeps its text, and so its hash, where %s needs no quotes", (name) => {
    const never = `not ${name} and ${name}=top.${name}`;
    expect(stored({ rules: [{ name: "r", never }] }).rules[0].never).toBe(never);
  });
});

describe("code that was not read", () => {
  /** The names of what is opaque, with the cause that says to upload the file again. */
  function opaqueIn(type) {
    const machine = machineOf(type);
    const says = (cause) => cause?.endsWith("Upload the file again");
    const { programs } = bindCode({ machine, children: new Map() }, []);
    return {
      guards: machine.transitions.filter(({ condition }) => says(condition?.unread)).map(({ guard }) => guard),
      actions: [...programs].filter(([, program]) => says(program.at(-1).cause)).map(([{ name }]) => name),
      events: type.events.filter(({ opaque }) => says(opaque)).map(({ name }) => name),
    };
  }
  const loops = (...list) => ({
    states: [{ name: "a", initial: true }],
    transitions: list.map((more, index) => ({ from: "a", to: "a", event: `e${index}`, ...more })),
  });
  const on = (...events) => events.map((event) => ({ event }));

  it("is opaque in SCXML", () => {
    const unread = ["if ready { raise go.fast }", "foreach array=x", "script x++", "send tick delay=1s"];
    const scxml = (...events) => ({
      semantics: "scxml",
      ...loops({ guard: "x < 2" }, { guard: "In('a')" }, ...on(...events)),
      guards: [{ name: "x < 2" }, { name: "In('a')", holds_when: "a" }],
      actions: [...named(...unread, "assign x = 1", "greet"), { name: "raise up", raises: ["up"] }],
    });
    expect(opaqueIn(stored(scxml("go", "tick", "done.invoke.job", "up")))).toEqual({
      guards: ["x < 2"],
      actions: unread,
      events: ["go", "tick", "done.invoke.job"],
    });
    expect(opaqueIn(stored(scxml("error.execution"))).actions).toContain("assign x = 1");
  });

  it("is opaque in XState, where a name can stand for any action", () => {
    const events = ["xstate.after.500.M.a", "xstate.done.actor.job", "xstate.error.actor.job"];
    const actions = ["xstate.enqueueActions", "xstate.raise", "notify"];
    const type = stored({
      semantics: "xstate",
      ...loops({ guard: "ready" }, { guard: "<inline>" }, ...on(...events)),
      guards: named("ready"),
      actions: named(...actions, "xstate.assign"),
    });
    expect(opaqueIn(type)).toEqual({ guards: ["ready", "<inline>"], actions, events });
  });

  it("is opaque in an agent's templates", () => {
    const guarded = loops(
      { guard: "context.x == 1", origin: "declared" },
      { guard: "yes", guard_value: true, origin: "global" },
      { guard: "turns >= 3", origin: "timeout" },
    );
    expect(opaqueIn(stored({ semantics: "agent", ...guarded })).guards).toEqual(["context.x == 1"]);
  });

  it("is not looked for in what a person wrote, or in what is stored today", () => {
    const type = { ...loops({ guard: "ready" }), guards: named("ready"), actions: named("send it") };
    const nothing = { guards: [], actions: [], events: [] };
    expect(opaqueIn(stored(type))).toEqual(nothing);
    expect(opaqueIn(stored({ ...type, semantics: "scxml", rules: [{ name: "r", never: "a" }] }))).toEqual(nothing);
    expect(opaqueIn(stored({ ...type, semantics: "scxml", encoding: 3 }))).toEqual(nothing);
  });
});
