import { describe, expect, it } from "vitest";
import { isSysml } from "../../src/formats/sysml/is-sysml.ts";
import { walk } from "../support/models.ts";
import { inPackage, openSysml, problemsOf, readFiles, rootType, withMachine } from "../support/sysml-models.ts";

const arrows = ({ transitions }) => transitions.map(({ from, to, event }) => `${from.at(-1)} ${event} ${to.at(-1)}`);
const codesOf = (files, options?) =>
  readFiles(files, options).diagnostics.map(({ severity, code }) => `${severity} ${code}`);
const partsOf = ({ name, parts }) => (parts.length > 0 ? { [name]: parts.map(partsOf) } : name);

it.each([
  ["// A note\n/* and a comment */ package 'A b' {}", true],
  ["private import SI::*;", true],
  ["part def <p> Pump;", true],
  ["state modes { entry; then idle; state idle; }", true],
  ["state Idle {\n}", false],
  ["package: demo\nstates: [a]", false],
])("%j is SysML: %s", (text, expected) => {
  expect(isSysml(text)).toBe(expected);
});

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

  it("has its actions and docs", () => {
    const machine = "entry; then a; state a { doc /* Idle. */ entry warm; do action hum; exit assign n := 1; }";
    expect(rootType(withMachine(machine, "attribute n := 0; action warm;")).states).toEqual([
      {
        name: "a",
        initial: true,
        doc: "Idle.",
        entry_actions: [["warm"]],
        do_action: "hum",
        exit_actions: [["assign n := 1"]],
      },
    ]);
  });

  it("is a region beside the part's others, and can be inherited and redefined", () => {
    const { simulate } = openSysml(
      inPackage(`state def Lamp { entry; then dark; state dark; }
        part def Base { exhibit state one : Lamp; exhibit state two : Lamp; }
        part def Main :> Base { exhibit state :>> two { state :>> dark { entry; then cold; state cold; } } }`),
    );
    expect(simulate([]).final).toEqual({ "": ["one", "dark", "two", "dark", "cold"] });
  });
});

it("exhibits the state outside that has the name of one which it redefines", () => {
  const text = inPackage(`part def Car { exhibit state modes; } state modes { entry; then off; state off; }
    part car : Car { exhibit modes :>> Car::modes; }`);
  expect(partsOf(readFiles(text).bundle.root)).toBe("car");
  expect(rootType(text).states).toEqual([{ name: "off", initial: true }]);
});

describe("actions", () => {
  it("are drawn with their control nodes as they are written", () => {
    const { successions } = rootType(
      inPackage(`action def Brew {
        first start; then fork; then grind; then heat;
        action grind; then ready; action heat; then ready;
        join ready; then decide; if hot then pour; else done;
        action pour { in cup; } attribute hot : Boolean;
      }`),
    );
    expect(successions.map(({ from, to, guard }) => [from, guard, to].filter(Boolean).join(" "))).toEqual([
      ...["start fork", "fork grind", "fork heat", "grind ready", "heat ready"],
      ...["ready decide", "decide hot pour", "decide done"],
    ]);
  });
});

describe("the root", () => {
  const two = inPackage("part def A { part b : B; } part def B { part c; } state def S { entry; then x; state x; }");

  it("is what nothing else uses, side by side if that is several", () => {
    expect(partsOf(readFiles(two).bundle.root)).toEqual({ P: [{ A: [{ b: ["c"] }] }, "S"] });
  });

  it("can be named", () => {
    expect(partsOf(readFiles(two, { root: "P::B" }).bundle.root)).toEqual({ B: ["c"] });
    expect(readFiles(two, { root: "P::D" }).diagnostics).toMatchObject([{ code: "unknown-root" }]);
  });
});

describe("names", () => {
  const files = {
    "a.sysml": "package Lib { part def <w> 'Road wheel'; package Deep { part def Seat; } alias Chair for Deep::Seat; }",
    "b.sysml": `package Car { private import Lib::*; part def Car { part wheel : w[2]; part seat : Chair; ref part owner : Car; }
      part car : Car::Car { part :>> seat { part belt; } } }`,
  };

  it("are resolved across files, by imports, aliases and redefinitions", () => {
    expect(codesOf(files)).toEqual([]);
    expect(partsOf(readFiles(files).bundle.root)).toEqual({ car: ["wheel[1]", "wheel[2]", { seat: ["belt"] }] });
  });

  it("give the same ids in whichever order they are declared", () => {
    const [lamp, room] = [
      "part def Lamp { state s { entry; then a; state a; } }",
      "part def Room { part lamp : Lamp; }",
    ];
    expect(walk(inPackage(lamp + room)).records).toEqual(walk(inPackage(room + lamp)).records);
  });

  it("from a package that is not at hand are warnings, even where another is near", () => {
    const text =
      "package P { private import Vendor::*; part def Pump1; part plant { part pump : Pump; part b : Pump2; attribute r : Role; } }";
    expect(new Set(codesOf(text))).toEqual(new Set(["warning dangling-reference"]));
  });

  it("of our metadata are known beside a copy that lacks them", () => {
    const text =
      "state def S { entry; then a; state a { @BehaviorRules::Final; } } library package BehaviorRules { metadata def Fault; }";
    expect(rootType(text).states).toEqual([{ name: "a", kind: "final", initial: true }]);
  });

  it("of what has no bearing on behavior are passed over", () => {
    const text =
      inPackage(`part def A { item :>> shape : ShapeItems::Box { :>> length = 2 [m]; } attribute tint = Paints::red; part b; }
      view def V { expose Missing::**; } analysis def Study { subject a : A; return mass; }`);
    expect(codesOf(text)).toEqual([]);
  });
});

describe("an error", () => {
  it("is not made of a name from a missing package that looks like our metadata", () => {
    const text = "package P { import BehaviorRules::*; import Far::*; part def A { perform action w : Work; } }";
    expect(problemsOf(text).filter((each) => each.includes("Work"))).toEqual([
      expect.stringContaining('It may come from "Far"'),
    ]);
  });

  it("has its place, and all come at once", () => {
    const text =
      "state def S {\n  entry; then a;\n  state a;\n  acept Go then a;\n  transtion first a then a;\n  accept S if levl > 1 then idel;\n  state idle; attribute level;\n}";
    expect(problemsOf(text).slice(0, 4)).toEqual([
      '4:3 syntax: "acept" is no keyword. Did you mean "accept"?',
      '5:3 syntax: "transtion" is no keyword. Did you mean "transition"?',
      '6:15 dangling-reference: Nothing is named "levl" here. Did you mean "level"?',
      '6:29 dangling-reference: Nothing is named "idel" here. Did you mean "idle"?',
    ]);
  });

  it.each([
    [withMachine("state a; if n = 1 then a;"), "write `==`"],
    [withMachine("state a; accept after 5 s then a;"), "`5 [s]`"],
    [withMachine("state a; accept Stpo then a;"), 'Did you mean "Stop"?'],
    [withMachine("state a; accept Go do send new Set(nn = 1) then a;"), 'no attribute "nn"'],
    [withMachine("state a; state a;"), "declared twice"],
    [inPackage("part x { part a { port o; } part b { port o; } connect a.o to b.oo; }"), 'Did you mean "o"?'],
    [
      "package Signals { item def Go; } package Q { import Signal::*; state s { state a; accept Go then a; } }",
      '"Signals"?',
    ],
    [withMachine("entry; then a; state a;", '@BehaviorRules::Rule { never = "aa"; }'), 'no state "aa"'],
    [inPackage("part def A :> B; part def B :> A; part a : A;"), "circle"],
    [inPackage("part def A { part again : A; }"), "inside itself"],
    [inPackage("state def S { state again : S; }"), "inside itself"],
    [inPackage("alias A for B; alias B for A;"), "circle"],
    ["part p {".repeat(5000), "MAX_NESTING"],
  ])("number %# says its cause", (text, cause) => {
    expect(problemsOf(text)[0]).toContain(cause);
  });

  it("in a file that the root does not need leaves that file out, where that is allowed", () => {
    const files = { good: "part def A { part b : B; } part def C { part c; }", bad: "part def B { prat x; }" };
    expect(codesOf(files, { root: "C", skipBadFiles: true })).toEqual(["warning skipped-file"]);
    expect(codesOf(files, { root: "C" })).toEqual(["error syntax"]);
    expect(readFiles(files, { root: "A", skipBadFiles: true }).diagnostics).toMatchObject([
      { code: "syntax", position: { file: "bad", line: 1, column: 14 } },
    ]);
  });
});
