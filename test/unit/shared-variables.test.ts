import { expect, it } from "vitest";
import { makeTable } from "../../src/index.ts";
import { machine } from "../support/data-machines.ts";
import { connect, errorsOf, system } from "../support/models.ts";
import { seededRandom } from "../support/random-models.ts";
import { open } from "../support/systems.ts";

const SEEDS = 10 * Number(process.env.SEEDS ?? 1);
const PARTS = ["a", "b", "c"];
const STATES = ["s0", "s1", "s2"];
const sameAs = (part, name, more = {}) => ({
  name: `${part}_${name}`,
  initial: 0,
  same_as: ["..", part, name],
  ...more,
});

/** Parts that read, set and watch each other's variables, and send each other items. Some of their code fails. */
function randomSharing(random) {
  function typeOf(own) {
    const variable = () => random.pick(PARTS.map((part) => (part === own ? "n" : `${part}_n`)));
    const test = () => `${variable()} == ${random.int(2)}`;
    const code = () =>
      random.pick([
        `${variable()} := 1 - ${variable()}`,
        `${variable()} := 1`,
        "send x via out",
        `n := 1 / ${variable()}`,
        "pass",
      ]);
    const lines = STATES.flatMap((from, at) => [
      `${from} > ${random.pick(STATES)}: ${random.pick(["go", "go", "x"])} / ${code()}`,
      ...(at < 2 && random.int(2) ? [`${from} > ${STATES[at + 1]}: [${test()}] / ${code()}`] : []),
    ]);
    const others = PARTS.filter((part) => part !== own).map((part) => sameAs(part, "n"));
    const type = machine(lines, { semantics: "sysml", variables: [{ name: "n", initial: 0 }, ...others] });
    return { ...type, transitions: type.transitions.map((each) => ({ ...each, watches: !each.event })) };
  }
  const edges = [connect("a.out", "b.in"), connect("b.out", "c.in"), connect("c.out", "a.in")];
  return system(Object.fromEntries(PARTS.map((name) => [name, typeOf(name)])), { edges });
}

/** What simulating the whole system comes to, by every order of these inputs. */
function simulatedEnds(opened, inputs) {
  const ends = new Map();
  const runs = [[]];
  for (const steps of runs) {
    const { start, steps: taken } = opened.simulate(steps);
    const { configuration, values } = taken.at(-1) ?? start;
    const key = JSON.stringify([configuration, values]);
    if (!ends.has(key)) runs.push(...inputs.map((input) => [...steps, input]));
    ends.set(key, { configuration, values });
  }
  return [...ends.values()];
}

it("is searched as it is simulated, with any part of the system and with either store", () => {
  let compared = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const model = randomSharing(seededRandom(seed));
    const opened = open(model);
    // Such a system never finishes starting.
    if (
      opened.reach("true").answer !== "reachable" ||
      opened.findings("code-raises").some(({ steps }) => !steps?.length)
    )
      continue;
    const sends = (part) => model.types[part].actions.some((action) => action.do.startsWith("send"));
    const inputs = PARTS.flatMap((part, at) => [
      { part, event: "go" },
      ...(sends(PARTS.at(at - 1)) ? [] : [{ part, event: "x" }]),
    ]);
    const ends = simulatedEnds(opened, inputs);
    for (const [part, state] of PARTS.flatMap((each) => STATES.map((name) => [each, name]))) {
      const isIn = ({ configuration }) => configuration[part].includes(state);
      for (const [condition, holds] of [
        [`${part}=${state}`, isIn],
        [`${part}=${state} and a.n == 1`, (end) => isIn(end) && end.values["a.n"] === 1],
      ])
        for (const setsFrom of [1, Number.POSITIVE_INFINITY])
          expect(opened.reach(condition, { setsFrom }).answer, `seed ${seed}: ${condition}`).toBe(
            ends.some(holds) ? "reachable" : "unreachable",
          );
    }
    compared++;
  }
  expect(compared).toBeGreaterThan(SEEDS / 2);
});

const pair = (variable, own = { name: "n", initial: 0 }) =>
  system({
    a: machine(["s > s: go [n == 0]"], { variables: [own] }),
    b: machine(["s > s: go / a_n := 1"], { variables: [variable] }),
  });

it.each([
  ["a part above the root", sameAs("a", "n", { same_as: ["..", "..", "n"] }), undefined, "dangling-reference"],
  ["a part that is not there", sameAs("a", "n", { same_as: ["..", "z", "n"] }), undefined, "dangling-reference"],
  ["a variable that is not there", sameAs("a", "n", { same_as: ["..", "a", "m"] }), undefined, "dangling-reference"],
  ["itself", sameAs("a", "n", { same_as: ["a_n"] }), undefined, "wrong-kind"],
  ["a computed one", sameAs("a", "n"), { name: "n", computed: "1", type: "number" }, "wrong-kind"],
  ["an external one", sameAs("a", "n"), { name: "n", external: true, type: "number" }, "wrong-kind"],
  ["one of another type", sameAs("a", "n"), { name: "n" }, "wrong-kind"],
])("is refused where it names %s", (_, variable, own, code) => {
  expect(errorsOf(pair(variable, own))).toEqual([`${code} at types.b.variables[0].same_as`]);
});

it("has the readers and writers of all its names in the table", () => {
  const { rows } = makeTable(open(pair(sameAs("a", "n"))).model, "variables");
  expect(rows.map((row) => row.slice(-2))).toEqual([
    ["transition s → s on go", "action act0 of M.b"],
    ["transition s → s on go of M.a", "action act0"],
  ]);
});
