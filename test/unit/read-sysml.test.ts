import { describe, expect, it } from "vitest";
import { inPackage, openSysml, problemsOf, readFiles, rootType, withMachine } from "../support/sysml-models.ts";

const arrows = ({ transitions }) => transitions.map(({ from, to, event }) => `${from.at(-1)} ${event} ${to.at(-1)}`);

describe("a machine", () => {
  it.each([
    "entry; then a; state a; accept Go then b; state b;",
    "first start then a; state a; state b; transition first a accept Go then b;",
    "first start; then a; state a; state b; transition a accept Go then b;",
    "entry action initial; transition initial then a; state a; state b; transition t first a accept go : Go then b;",
    "entry; then state a; transition accept Go then b; state b;",
    "entry; then a; state a { accept Go then b; } state b;",
  ])("is the same as %s", (machine) => {
    const type = rootType(withMachine(machine));
    expect(type.states).toEqual([{ name: "a", initial: true }, { name: "b" }]);
    expect(arrows(type)).toEqual(["a Go b"]);
  });

  it("tries a guard without a trigger once, and watches a `when`", () => {
    const { can } = openSysml(
      withMachine(
        `entry; then both; state both parallel {
          state world { entry; then any; state any; accept Go do assign high := true then any; }
          state once { entry; then waiting; state waiting; if high then passed; state passed; }
          state always { entry; then watching; state watching; accept when high then seen; state seen; }
        }`,
        "attribute high : Boolean := false;",
      ),
    );
    expect([can("passed"), can("seen"), can("high and watching")]).toEqual(["unreachable", "reachable", "unreachable"]);
  });
});

describe("the root", () => {
  const two = inPackage("part def A { part b : B; } part def B { part c; } state def S { entry; then x; state x; }");

  it("is what nothing else uses, side by side if that is several", () => {
    const { root } = readFiles(two).bundle;
    expect([root.name, ...root.parts.map(({ name }) => name)]).toEqual(["P", "A", "S"]);
  });

  it("can be named", () => {
    expect(readFiles(two, { root: "P::B" }).bundle.root).toMatchObject({ name: "B", parts: [{ name: "c" }] });
  });
});

describe("a typo", () => {
  it("is an error with its place, and all come at once", () => {
    const text =
      "state def S {\n  entry; then a;\n  state a;\n  acept Go then a;\n  transtion first a then a;\n  accept S then idel;\n  state idle;\n}";
    expect(problemsOf(text)).toEqual([
      '4:3 syntax: "acept" is no keyword. Did you mean "accept"?',
      '5:3 syntax: "transtion" is no keyword. Did you mean "transition"?',
      '6:17 dangling-reference: Nothing is named "idel" here. Did you mean "idle"?',
    ]);
  });
});
