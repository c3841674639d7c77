import { describe, expect, it } from "vitest";
import { reach, sequenceView } from "../../src/index.ts";
import { sequenceMermaid } from "../../src/render/sequence-mermaid.ts";
import { typeOf } from "../support/models.ts";
import { inPackage, openSysml, problemsOf, rootType, withMachine } from "../support/sysml-models.ts";

/** A machine that comes to `b` by this transition. */
const toB = (transition) => `entry; then a; state a; ${transition} then b; state b;`;

describe("data", () => {
  it.each([
    ["attribute m : ISQ::MassValue = 500 [g];", "m < 1 [kg]", "reachable"],
    ["attribute m : ISQ::MassValue = 500 [g];", "m > 1 [kg]", "unreachable"],
    ["attribute v = 72 [km/h];", "v == 20 [m/s]", "reachable"],
    ["attribute m = 5 [kg];", "m > 1 [s]", "unknown"],
    ["in attribute x : Real;", "x > 1 and x < 2", "reachable"],
    ["in attribute x : Integer;", "x > 1 and x < 2", "unreachable"],
    ["attribute x : Natural;", "x < 0", "unreachable"],
    ["attribute x : Integer; assert constraint { x >= 0 and x < 9 }", "x * x > 64", "unreachable"],
    ["enum def E { low; high; } attribute e : E;", "e != E::low and e != E::high", "unreachable"],
    ["attribute x := 2; attribute y = x ** 2 + 1;", "y != 5", "unreachable"],
    [
      "calc def Twice { in v; 2 * v } part w[3] { attribute m = 2; } ",
      "Twice(RealFunctions::sum(w.m)) != 12",
      "unreachable",
    ],
    [
      "attribute def At { attribute x; attribute y; } attribute at_ : At = new At(1, y = 2);",
      "at_.x + at_.y != 3",
      "unreachable",
    ],
    ["attribute all_ : Real[*];", "all_->exists { in v; v > 1 }", "unknown"],
  ])("with %s the guard %s leads to a state that is %s", (members, guard, answer) => {
    expect(openSysml(withMachine(toB(`accept Go if ${guard}`), members)).can("b")).toBe(answer);
  });

  it.each([
    ["assign n := set.n + 1", 3],
    ["action { assign n := 5; then if set.n > 1 { assign n := n * 2; } else { assign n := 0; } }", 10],
    [
      "action { first start; then decide; if set.n > 5 then big; else small; action big assign n := 1; action small assign n := 2; }",
      2,
    ],
    ["action { action two assign n := n * 3; action one assign n := 4; first one then two; }", 12],
    ["action { for i in 1..3 { assign n := n + i; } }", 6],
    ["action { while n < set.n * 2 { assign n := n + 3; } }", 6],
    ["action : Add { in amount = set.n; inout total = n; }", 2],
  ])("the effect %s gives %d", (effect, n) => {
    const add = "action def Add { in amount; inout total; assign total := total + amount; }";
    const { simulate } = openSysml(withMachine(toB(`accept set : Set do ${effect}`), "attribute n := 0;", add));
    expect(simulate([{ part: "", event: "Set", data: { n: 2 } }]).steps[0].values).toEqual({ n });
  });

  it.each([
    ["action { while n < 99 { assign n := n + 1; } }", "followed for 16 rounds"],
    [
      "action { first start; then fork; then x; then y; action x assign n := 1; action y assign n := 2; }",
      "order matters",
    ],
    ["action { accept Stop; then assign n := 1; }", "it waits"],
    ['action { language "python" /* n = 1 */ }', 'it is written in "python"'],
  ])("the effect %s is opaque, with a warning", (effect, cause) => {
    const text = withMachine(toB(`accept Go do ${effect}`), "attribute n := 0;");
    expect(problemsOf(text)).toEqual([expect.stringMatching(`^3:\\d+ opaque: .*${cause}`)]);
    expect(openSysml(text).can("n == 7")).toBe("unknown");
  });

  it("that a transition has accepted can be read after it", () => {
    const machine =
      "entry; then a; state a; state b; state c; transition t first a accept set : Set then b; transition b accept Go if t.set.n == 4 then c;";
    const { simulate } = openSysml(withMachine(machine));
    const after = (n) =>
      simulate([
        { part: "", event: "Set", data: { n } },
        { part: "", event: "Go" },
      ]).final[""];
    expect([after(4), after(5)]).toEqual([["c"], ["b"]]);
  });

  it("keeps a Natural from going below 0", () => {
    const { findings } = openSysml(withMachine(toB("accept Go do assign n := n - 1"), "attribute n : Natural := 0;"));
    expect(findings("out-of-range")).toHaveLength(1);
  });
});

it("gives up on a formula that is defined by itself, however long the way round is", () => {
  const chain = Array.from({ length: 3000 }, (_, index) => `attribute x${index} = x${(index + 1) % 3000};`).join("");
  expect(openSysml(withMachine(toB("accept Go if x0 > 1"), chain)).can("b")).toBe("unknown");
});

describe("a condition", () => {
  it("without a trigger is tried once, and a `when` is watched", () => {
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

  it("on what the world sets is acted on at once", () => {
    const rule = '@BehaviorRules::Rule { whenever = "heat > 90"; within = "1 s"; eventually = "b"; }';
    const { can, simulate, verdicts } = openSysml(
      withMachine(toB("accept when heat > 90"), `in attribute heat : Real; ${rule}`),
    );
    expect([can("a and heat > 95"), can("a and heat > 85"), can("b")]).toEqual([
      "unreachable",
      "reachable",
      "reachable",
    ]);
    expect(simulate([{ set: { heat: 91 } }]).final).toEqual({ "": ["b"] });
    expect(verdicts()).toEqual({ rule: "passed" });
  });

  it.each([
    ["attribute seen : Integer;", "bind watcher.seen = tank.level;"],
    ["in attribute seen : Integer;", "flow tank.level to watcher.seen;"],
    ["ref part other : Tank = tank; attribute seen = other.level;", ""],
  ])("on another part's attribute follows that: %s %s", (members, connection) => {
    const { can, findings } = openSysml(
      inPackage(`item def Fill;
        part def Tank { attribute level : Integer := 0;
          state s { entry; then a; state a; accept Fill if level < 3 do assign level := level + 1 then a; } }
        part plant { part tank : Tank; part watcher { ${members} state s { ${toB("accept when seen >= 2")} } } ${connection} }`),
    );
    expect(findings("deadlock")).toEqual([]);
    expect(["watcher=b", "watcher=b and tank.level < 2", "watcher=a and tank.level >= 2"].map(can)).toEqual([
      "reachable",
      "unreachable",
      "unreachable",
    ]);
  });
});

describe("another part's attribute", () => {
  const plant = (source, y, z = "entry; then a; state a;") =>
    openSysml(
      inPackage(`item def Go; item def Ping; item def Pong;
        part plant {
          part x { port o; port i; attribute v : Integer := 0; attribute u : Integer := 0;
            exhibit state s { entry; then a; state a; ${source} } }
          part y { port i; port o; in attribute w : Integer; in attribute t : Integer; exhibit state s { ${y} } }
          part z { port i; in attribute w : Integer; exhibit state s { ${z} } }
          connect x.o to y.i; connect y.o to z.i; connect y.o to x.i;
          bind y.w = x.v; bind y.t = x.u; bind z.w = x.v; }`),
    );
  const onGo = (effect, entry = "") => `accept Go do action { ${effect} } then b; state b { ${entry} }`;
  const sorting = (item) => `entry; then a; state a; state fresh; state stale;
    transition a accept ${item} via i if w == 1 then fresh; transition a accept ${item} via i if w != 1 then stale;`;

  it.each([
    ["after the send", onGo("send new Ping() via o; then assign v := 1;")],
    ["by the entry that follows", onGo("send new Ping() via o;", "entry assign v := 1;")],
    ["twice", onGo("assign v := 2; then send new Ping() via o; then assign v := 1;")],
  ])("is new when an item arrives, where it is set %s", (_, source) => {
    expect(["y=fresh", "y=stale"].map(plant(source, sorting("Ping")).can)).toEqual(["reachable", "unreachable"]);
  });

  it("is new for all that read it, before one of them moves", () => {
    const relay = toB("accept when w == 1 do send new Pong() via o");
    const { can } = plant(onGo("assign v := 1;"), relay, sorting("Pong"));
    expect(["z=fresh", "z=stale"].map(can)).toEqual(["reachable", "unreachable"]);
  });

  it.each([
    ["assign v := 1; then assign u := 1;", "w != t"],
    ["assign v := 1; then assign v := 0;", "w == 1"],
  ])("is not seen halfway through %s", (effect, condition) => {
    const { can } = plant(onGo(effect), toB(`accept when ${condition}`));
    expect(["x=b", "y=b"].map(can)).toEqual(["reachable", "unreachable"]);
  });

  it("keeps its latest value where an answer sets it again", () => {
    const source = `${onGo("send new Ping() via o; then assign v := 1;")} accept Pong via i do assign v := 2 then c; state c;`;
    const { can } = plant(source, toB("accept Ping via i if w == 1 do send new Pong() via o"));
    expect(["x=c and y.w == 2", "y.w != x.v"].map(can)).toEqual(["reachable", "unreachable"]);
  });

  const does = (effect) => `state s { entry; then a; state a; accept Go do ${effect} then a; }`;
  const waits = (condition) => `state s { ${toB(`accept when ${condition}`)} }`;
  const follows = (condition) =>
    `state s { ${toB(`accept when ${condition}`)} transition b accept when not (${condition}) then a; }`;
  const sys = (members) => openSysml(inPackage(`item def Go; part sys { ${members} }`));

  it.each([
    [
      "its owner's",
      `attribute x : Integer := 0; part w { ${does("assign x := 1")} } part r { ${waits("x == 1")} }`,
      "x == 1",
    ],
    [
      "a sibling's, by a reference",
      `part bus { attribute x : Integer := 0; } part w { ref part other = bus; ${does("assign other.x := 1")} }
       part r { ${waits("bus.x == 1")} }`,
      "bus.x == 1",
    ],
    ["a child's", `part r { attribute x : Integer := 0; ${waits("x == 1")} } ${does("assign r.x := 1")}`, "r.x == 1"],
    [
      "one whose first value is at the other end of a bind",
      `attribute n : Integer := 0; part w { out attribute n : Integer; ${does("assign n := n + 1 - n")} }
       part r { in attribute m : Integer; ${waits("m == 1")} } bind w.n = n; bind n = r.m;`,
      "w.n == 1 and n == 1 and r.m == 1",
    ],
    [
      "one from which another is derived",
      `part w { attribute x : Integer := 0; attribute high : Boolean = x > 0; ${does("assign x := 1")} }
       part r { in attribute alarm : Boolean; ${waits("alarm")} } bind r.alarm = w.high;`,
      "r.alarm",
    ],
  ])("can be assigned, and wakes who waits for it in the same step: %s", (_, members, isSet) => {
    expect([`r=b and ${isSet}`, `r=a and ${isSet}`].map(sys(members).can)).toEqual(["reachable", "unreachable"]);
  });

  it("has one value from the world for all that read it, within its bounds", () => {
    const { can, findings } = sys(`part sensor { attribute t : Integer; assert constraint { t >= 0 and t <= 40 } }
      part hot { in attribute t : Integer; ${follows("t > 30")} } part cold { in attribute t : Integer; ${follows("t < 10")} }
      bind hot.t = sensor.t; bind cold.t = sensor.t;`);
    expect(["hot=b", "cold=b"].map(can)).toEqual(["reachable", "reachable"]);
    for (const never of ["hot=b and cold=b", "cold=b and hot.t > 30", "hot.t > 40", "hot.t != cold.t"])
      expect(can(never), never).toBe("unreachable");
    expect(findings().filter(({ severity }) => severity !== "note")).toEqual([]);
  });

  it("is judged by its reader's own constraint", () => {
    const { verdicts } = sys(`part w { attribute x : Integer := 0; ${does("assign x := 4")} }
      part r { in attribute x : Integer; assert constraint small { x < 4 } assert constraint sane { x < 5 } } bind r.x = w.x;`);
    expect(verdicts()).toEqual({ small: "failed", sane: "passed" });
  });

  it("is the world's where only its reader is asked, or where a reference names no part", () => {
    const tank = `part def Tank { attribute level : Integer := 0; ${does("assign level := 1")} }`;
    const { model } = sys(`${tank} part tank : Tank; part r { ${waits("tank.level == 1")} }`);
    expect(reach(model, { condition: "b" }, { viewId: "sys.r" }).answer).toBe("reachable");
    expect(sys(`${tank} ref part tank : Tank; ${waits("tank.level == 1")}`).can("b")).toBe("reachable");
  });

  it("is unknown where two flows bring it values, or opaque code may set it", () => {
    const writer = (name) => `part ${name} { out attribute x : Integer := 0; ${does("assign x := 1")} }`;
    const reader = `part r { in attribute x : Integer; ${waits("x == 1")} }`;
    expect(sys(`${writer("v")} ${writer("w")} ${reader} flow v.x to r.x; flow w.x to r.x;`).can("r=b")).toBe("unknown");
    const opaque = does("action { assign x := 1; then accept Go; }");
    expect(sys(`attribute x : Integer := 0; part w { ${opaque} } part r { ${waits("x == 1")} }`).can("r=b")).toBe(
      "unknown",
    );
  });
});

describe("a connector between steps", () => {
  const square = "action def Sq { in x : Integer; out y : Integer; assign y := x * x; }";
  const valueAfter = (effect) => {
    const text = withMachine(toB(`accept Go do action { ${effect} }`), "attribute n := 3; attribute r := 0;", square);
    return openSysml(text).simulate([{ part: "", event: "Go" }]).steps[0].values.r;
  };

  it.each([
    ["action s : Sq; bind s.x = n; bind s.y = r;", 9],
    ["action s : Sq { in x = 2; } then action t : Sq; then assign r := t.y; flow s.y to t.x;", 16],
    ["action t : Sq { out y = r; } action s : Sq { in x = 2; } flow s.y to t.x;", 16],
    ["action t : Sq { out y = r; } action s : Sq { in x = 2; } first start then s; succession flow s.y to t.x;", 16],
    [
      "action two { in u = 2; out w = r; action s : Sq; then action t : Sq; bind s.x = u; flow s.y to t.x; bind t.y = w; }",
      16,
    ],
  ])("in the effect %s gives %d", (effect, r) => {
    expect(valueAfter(effect)).toBe(r);
  });

  it("orders and joins the steps of an action that waits", () => {
    const text = inPackage(`item def Go; ${square}
      part def Main { attribute r := 0; perform action job {
        action t : Sq { out y = r; } action w accept Go; then action s : Sq { in x = 2; } flow s.y to t.x; } }`);
    expect(["r == 16", "r != 0 and r != 16"].map(openSysml(text).can)).toEqual(["reachable", "unreachable"]);
  });

  it("binds the output of a state", () => {
    const counts = "state def Counts { out v : Integer; entry assign v := 1; }";
    const text = withMachine(
      "entry; then a; state a; accept Go then b; state b : Counts; bind b.v = r;",
      "attribute r := 0;",
      counts,
    );
    expect(openSysml(text).can("r == 1")).toBe("reachable");
  });
});

describe("what two parts share", () => {
  const withParts = (definitions, members) =>
    openSysml(inPackage(`item def Go; ${definitions} part def Main { ${members} }`));
  const setter = (more = "") =>
    `part def Setter { attribute n : Integer; ${more} state m { ${toB("accept Go do assign n := 1")} } }`;

  it.each([
    ["attribute f := 0;", "reachable"],
    ["attribute f = 0;", "unreachable"],
    ["attribute f default 0;", "unreachable"],
  ])("an assignment to what is bound to `%s` sets that too: %s", (declared, answer) => {
    expect(withParts(setter(), `${declared} part s : Setter { :>> n = f; }`).can("f == 1")).toBe(answer);
  });

  it.each([
    ["bind r.v = v;", "assert constraint { v >= 0 and v <= 10 }", { rated: "failed" }, "reachable"],
    ["bind v = r.v;", "assert constraint { v >= 0 and v <= 10 }", { rated: "failed" }, "reachable"],
    ["bind r.v = v;", "assert constraint { v >= 0 and v <= 2 }", { rated: "passed" }, "unreachable"],
    ["bind r.v = v;", "", {}, "unreachable"],
  ])("with %s and the bounds `%s` the reader's bounds give %o", (bind, bounds, verdicts, answer) => {
    const reader = `part def Reader { in v : Integer; assert constraint rated { v >= 0 and v <= 3 } state m { ${toB("accept when v > 3")} } }`;
    const opened = withParts(reader, `in attribute v : Integer; ${bounds} part r : Reader; ${bind}`);
    expect([opened.verdicts(), opened.can("r=b")]).toEqual([verdicts, answer]);
  });

  const ports = `port def Level { out attribute n : Integer; }
    part def Tank { port p : Level; state m { entry assign p.n := 0; then a; state a; accept Go do assign p.n := 1 then b; state b; } }
    part def Alarm { port p : ~Level; state m { ${toB("accept when p.n > 0")} } }`;

  it.each(["connect", "flow"])("`%s` between ports passes a value that an entry first sets", (word) => {
    const { can } = withParts(ports, `part alarm : Alarm; part tank : Tank; ${word} tank.p to alarm.p;`);
    expect(["alarm=b", "alarm=b and tank=a", "alarm=a and tank=b"].map(can)).toEqual([
      "reachable",
      "unreachable",
      "unreachable",
    ]);
  });

  it("is drawn from the part that has changed it", () => {
    const { model } = withParts(ports, "part alarm : Alarm; part tank : Tank; connect tank.p to alarm.p;");
    const view = sequenceView(model, { steps: [{ part: "tank", event: "Go" }] });
    expect(sequenceMermaid(view)).toContain("p1->>p2: when p.n #62; 0");
  });
});

describe("what a machine names", () => {
  /** What `x` is after `Go`, where `Base` has the machine and `Main` specializes it. */
  function valueWith(inBase, transition, inMain) {
    const text = inPackage(`item def Go;
      part def Base { attribute x := 0; ${inBase} exhibit state m { ${toB(`accept Go ${transition}`)} } }
      part def Main :> Base { ${inMain} } part main : Main;`);
    const { can } = openSysml(text);
    return [0, 1, 2, 3].findLast((x) => can(`x == ${x}`) === "reachable");
  }
  const sets = "action act { in v default 1; assign x := v; }";

  it.each([
    [sets, "do act", "", 1],
    ["part p { action act { assign x := 1; } }", "do p.act", "", 1],
    ["action act assign x := 1;", "do act", "", 1],
    ["abstract action act;", "do act", "action :>> act { assign x := 2; }", 2],
    ["action act;", "do action { perform act; }", "action :>> act assign x := 2;", 2],
    [sets, "do act", "action :>> act { in :>> v = 2; }", 2],
    ["action act { in v; }", "do act { in v = 3; }", "action :>> act { in :>> v; assign x := v; }", 3],
    ["ref action act;", "do act", "action other { assign x := 2; } ref action :>> act = other;", 2],
    ["constraint may { false }", "if may() do assign x := 1", "constraint :>> may { true }", 1],
    ["calc next { in v; v + 1 }", "do assign x := next(x)", "calc :>> next { in :>> v; return r = v + 2; }", 2],
    ["", "do assign x := 1", "exhibit state :>> m { entry; then b; }", 0],
  ])("with `%s`, `%s` and then `%s` gives %d", (inBase, transition, inMain, x) => {
    expect(valueWith(inBase, transition, inMain)).toBe(x);
  });

  it.each([
    ["assign lamp.x := 1", "part s : Switch { :>> lamp = l; }"],
    ["assign lamp.x := 1", "part s : Switch; bind s.lamp = l;"],
    ["lamp.on", "part s : Switch { :>> lamp = l; }"],
    ["lamp.on", "part s : Switch; bind s.lamp = l;"],
  ])("by way of a reference, `%s` reaches the part that `%s` gives", (effect, members) => {
    const text = inPackage(`item def Go; part def Lamp { attribute x := 0; action on; }
      part def Led :> Lamp { action :>> on { assign x := 1; } }
      part def Switch { ref part lamp : Lamp; exhibit state m { ${toB(`accept Go do ${effect}`)} } }
      part def Main { part l : Led; ${members} }`);
    expect(["l.x == 1", "s=b and l.x == 0"].map(openSysml(text).can)).toEqual(["reachable", "unreachable"]);
  });

  it.each([
    "part k { action three { assign x := 3; } } perform k.three;",
    "part k { perform action one { assign x := x + 3; } } perform k.one;",
    "perform action f { assign this.x := 3; }",
    "perform action f { action s { out y = 1 + 2; } then assign x := s.y; }",
    "part def V { variation perform action w { variant action lo { assign x := 1; } variant action hi { assign x := 3; } } } part v : V { perform action :>> w = w::hi; }",
    "part def N { attribute n default 1; perform action { assign x := n; } } variation part def V :> N { variant part hi : N { :>> n = 3; } } part v : V = V::hi;",
  ])("`%s` sets 3 at the start", (members) => {
    expect(openSysml(inPackage(`part def Main { attribute x := 0; ${members} }`)).can("x != 3")).toBe("unreachable");
  });

  it.each([
    ["w->forAll { in one : W; one.n <= 1 }", "passed"],
    ["w->exists { in one; one.n == 0 }", "failed"],
    ["w.n->forAll { in v; v < most }", "passed"],
    ["w.n->forAll { in v; v == 0 }", "failed"],
  ])("the constraint `%s` over a list of parts has %s", (constraint, verdict) => {
    const text =
      inPackage(`item def Go; part def W { attribute n := 0; state m { ${toB("accept Go do assign n := 1")} } }
      part def Main { attribute most = 2; part w : W[3]; assert constraint all_ { ${constraint} } }`);
    expect(openSysml(text).verdicts()).toEqual({ all_: verdict });
  });
});

describe("time", () => {
  it.each([
    ["48 [h]", "48 h"],
    ["5 [SI::min]", "5 min"],
    ["wait + 250 [ms]", "2.25 s"],
  ])("after %s is %s", (delay, after) => {
    expect(rootType(withMachine(toB(`accept after ${delay}`), "attribute wait = 2 [s];")).transitions).toMatchObject([
      { after },
    ]);
  });

  it.each(["at noon", "after noon"])("`accept %s` is opaque", (trigger) => {
    expect(openSysml(withMachine(toB(`accept ${trigger}`), "attribute noon;")).can("b")).toBe("unknown");
  });
});

describe("an item", () => {
  const system = (send, receiver, wires) =>
    openSysml(
      inPackage(`item def Go; item def Signal; item def Ping :> Signal { attribute n : Integer; } port def Line { out item ping : Ping; }
        interface def Cable { end from_ : Line; end to_ : ~Line; flow from_.ping to to_.ping; }
        part plant {
          part one { port o : Line; state s { ${toB(`accept Go do send ${send}`)} } }
          part box { port i : ~Line; part two { port left : ~Line; port right : ~Line; state s { ${receiver} } } }
          ${wires}
        }`),
    );

  it.each([
    ["new Ping(1) via o", "accept Ping via left", "connect box.two.left to one.o;"],
    ["new Ping(1) via o", "accept Signal", "connect one.o to box.i; bind box.i = box.two.left;"],
    ["new Ping(n = 1) via o", "accept p : Ping if p.n == 1", "interface : Cable connect one.o to box.two.left;"],
    ["Ping(1) to o", "accept Ping via left", "flow of Ping from one.o to box.two.left;"],
    ["new Ping(1) to box.two", "accept Ping", ""],
  ])("sent as %s arrives at %s over %j, and is no input", (send, accept, wires) => {
    const { can } = system(send, toB(accept), wires);
    expect([can("box.two=b"), can("one=a and box.two=b"), can("one=b and box.two=a")]).toEqual([
      "reachable",
      "unreachable",
      "unreachable",
    ]);
  });

  it("is taken only at the port that a transition names", () => {
    const receiver = `${toB("accept Ping via left")} state c; transition a accept Ping via right then c;`;
    const { simulate } = system("new Ping(1) via o", receiver, "connect one.o to box.two.right;");
    expect(simulate([{ part: "one", event: "Go" }]).final["box.two"]).toEqual(["c"]);
    expect(simulate([{ part: "box.two", event: "Ping via left", data: { n: 0 } }]).final["box.two"]).toEqual(["b"]);
  });

  it.each([
    ["ref part other; state t { entry send new Go() to other; }", '"other" is bound to no part'],
    ["action push { send new Go() to modes; }", "No machine runs this `send`"],
  ])("of %s is an input, with a warning", (members, cause) => {
    expect(problemsOf(withMachine(toB("accept Go"), members))).toEqual([
      expect.stringContaining(`free-item: ${cause}`),
    ]);
  });

  it("that the world gives may be of a special kind", () => {
    const { simulate } = openSysml(withMachine(toB("accept Go"), "", "item def Rush :> Go;"));
    expect(simulate([{ part: "", event: "Rush" }]).final).toEqual({ "": ["b"] });
  });

  it("flows between parts without behavior, and is no finding", () => {
    const { model, findings } = openSysml(
      inPackage(`item def Fuel; port def Pipe { out item fuel : Fuel; }
        part car { part tank { port o : Pipe; } part engine { port i : ~Pipe; } connect engine.i to tank.o; }`),
    );
    expect(model.outline.parts.flatMap(({ flows = [] }) => flows)).toMatchObject([
      { source_path: "tank.o", target_path: "engine.i", item_kind: "Fuel" },
    ]);
    expect(findings()).toEqual([]);
  });
});

describe("an action that waits", () => {
  const client =
    "entry; then idle; state idle; accept Go do send new Ping(2) via p then asking; state asking; accept pong : Pong if pong.n == 3 then idle; accept after 5 [s] then lost; state lost;";
  const serve = (wait) => `action ask accept ping : Ping via p; ${wait} then send new Pong(ask.ping.n + 1) via p;`;

  it.each([
    [`perform action serve { loop { ${serve("")} } }`, "unreachable"],
    [
      `perform action serve { first start; then merge m; then ${serve("then accept after 4 [s];")} then m; }`,
      "unreachable",
    ],
    [`perform action serve { loop { ${serve("then accept after 6 [s];")} } }`, "reachable"],
    [`perform action serve { ${serve("")} }`, "reachable"],
    [`perform action serve { loop { ${serve("then action think;")} } }`, "reachable"],
    [`state s { entry; then up; state up { do action { while true { ${serve("")} } } } }`, "unreachable"],
  ])("is run as states: with %s a timeout is %s", (behavior, answer) => {
    const { can } = openSysml(
      inPackage(`item def Go; item def Ping { attribute n : Integer; } item def Pong { attribute n : Integer; }
        part net { part client { port p; state s { ${client} } } part server { port p; ${behavior} } connect client.p to server.p; }`),
    );
    expect(can("client=lost")).toBe(answer);
  });
});

describe("the branches of an action", () => {
  const [go, stop] = [
    ["Go", "n"],
    ["Stop", "k"],
  ].map(([item, name]) => `{ accept ${item}; then assign ${name} := 1; }`);
  const perform = (steps) =>
    openSysml(
      inPackage(`item def Go; item def Stop; part def Main { attribute n := 0; attribute k := 0; attribute e := 0;
      perform action run { action both { ${steps} } then assign e := 1; } }`),
    );

  it.each([
    `first start; then fork f; then l; then r; action l ${go} then j; action r ${stop} then j; join j;`,
    `first start; then fork f; then l; then r; action l ${go} then done; action r ${stop} then done;`,
    "accept Go; then assign n := 1; accept Stop; then assign k := 1;",
    `action s assign n := 0; action l ${go} action r ${stop} action t assign e := 0;
     first s then l; first s then r; first l then t; first r then t;`,
  ])("of `%s` run side by side, and all must end", (steps) => {
    const { can } = perform(steps);
    expect(["n == 1 and k == 0", "n == 0 and k == 1", "e == 1", "e == 1 and n + k < 2"].map(can)).toEqual([
      "reachable",
      "reachable",
      "reachable",
      "unreachable",
    ]);
  });

  it("go on where one never ends", () => {
    const { can } = perform("action l loop { accept Go; then assign n := 1 - n; } accept Stop; then assign k := 1;");
    expect(["k == 1 and n == 1", "e == 1"].map(can)).toEqual(["reachable", "unreachable"]);
  });

  it("that a decision parts after a join are alternatives", () => {
    const { can } =
      perform(`first start; then fork f; then l; then r; action l ${go} then j; action r ${stop} then j; join j;
      then decide; if n == 1 then yes; else no; action yes assign k := 2; action no assign k := 3;`);
    expect(["e == 1 and k == 2", "k == 3"].map(can)).toEqual(["reachable", "unreachable"]);
  });
});

it.each(["accept Stop", ""])("a machine's join waits for the end of a state, beside a branch with `%s`", (trigger) => {
  const machine = `entry; then f; fork f; then l; then r; state l { entry; then w; state w; accept Go do assign n := 1 then done; }
    state r; join j; state z; transition l then j; transition r ${trigger} then j; transition j then z;`;
  const { can } = openSysml(withMachine(machine, "attribute n := 0;"));
  expect(["z", "z and n == 0"].map(can)).toEqual(["reachable", "unreachable"]);
});

it("a machine's join waits for the ends of regions", () => {
  const region = (name, item) =>
    `state ${name} { entry; then w; state w; accept ${item} do assign n := n + 1 then done; }`;
  const machine = `entry; then b; state b parallel { ${region("l", "Go")} ${region("r", "Stop")} } join j; state z;
    transition first b.l then j; transition first b.r then j; transition j then z;`;
  const { can } = openSysml(withMachine(machine, "attribute n := 0;"));
  expect(["z", "z and n < 2"].map(can)).toEqual(["reachable", "unreachable"]);
});

describe("a constraint", () => {
  const counter =
    "entry; then a; state a; accept Go if n < 3 do assign n := n + 1 then a; accept Stop then b; state b { assert constraint calm { n < 2 } }";

  it("of a part or a state is a rule", () => {
    const members = "attribute n := 0; assert constraint small { n <= 3 } assert not constraint full { n == 3 }";
    expect(openSysml(withMachine(counter, members)).verdicts()).toEqual({
      small: "passed",
      full: "failed",
      calm: "failed",
    });
  });

  it("sees what the part's own action sets", () => {
    const members = "attribute n := 0; perform action { assign n := 9; } assert constraint small { n <= 3 }";
    expect(openSysml(withMachine(toB("accept Go"), members)).verdicts()).toEqual({ small: "failed" });
  });

  it("of a requirement is judged for what satisfies it", () => {
    const text = inPackage(`item def Go; item def Stop;
      part def Main { attribute n := 0; attribute mass = 900 [g]; attribute cost; state s { ${counter} } }
      part main : Main;
      requirement def <R1> Limits {
        doc /* It shall stay small. */
        subject it : Main; attribute most;
        require constraint few { it.n <= most }
        requirement light { require constraint { it.mass < 1 [kg] } }
        require constraint cheap { it.cost < 5 }
      }
      requirement limits : Limits { attribute :>> most = 2; }
      satisfy limits by main;`);
    expect(typeOf(text)).toMatchObject({
      requirements: [{ name: "limits", label: "R1", doc: "It shall stay small." }, { name: "limits.light" }],
      allocations: [{ requirement: "limits" }],
      constraints: [
        { name: "cheap", verdict: "unknown" },
        { requirement: "limits.light", verdict: "passed" },
      ],
    });
    expect(openSysml(text).verdicts()).toEqual({ calm: "failed", "limits.few": "failed" });
  });
});

it.each([
  ["in", "passed"],
  ["inout", "unknown"],
])("judges an attribute that a machine with no definition has as `%s`: %s", (direction, verdict) => {
  const text = inPackage(`private import Elsewhere::*;
    part def Main { attribute n := 0; assert constraint low { n < 3 } exhibit state m : Far { ${direction} v = n; } }`);
  expect(openSysml(text).verdicts()).toEqual({ low: verdict });
});
