import { describe, expect, it } from "vitest";
import { checkModel } from "../../src/index.ts";
import { count } from "../../src/model/count.ts";
import { machine } from "../support/data-machines.ts";
import { bus, line, shuffled, star, tangle, tree, voter } from "../support/families.ts";
import { connect, onePart, system } from "../support/models.ts";
import { randomDataSystem, randomQuestion } from "../support/random-data-systems.ts";
import { seededRandom } from "../support/random-models.ts";
import { asType, randomTimedMachine, randomTimedSteps, statesOf } from "../support/random-timers.ts";
import { ring } from "../support/shapes.ts";
import { open } from "../support/systems.ts";
import { fischer } from "../support/timed-models.ts";

const SEEDS = 12 * Number(process.env.SEEDS ?? 1);
const PLAIN = { setsFrom: Number.POSITIVE_INFINITY };
const SETS = { setsFrom: 1 };
const PARTS = ["a", "b", "c", "d"];
const STATES = ["s0", "s1", "s2"];

/** Parts that send each other items, with guards, faults, stored readings and code that fails. */
function randomWiredSystem(random) {
  const semantics = random.pick(["bundle", "tg-model"]);
  const hasOpaque = random.int(4) === 0;
  function statement() {
    const send = `send ${random.pick(["x", "y"])} via out`;
    const failing = random.int(3) === 0 ? 'if n == 1 { fail "no" }' : send;
    const caught = semantics === "tg-model" ? `try { ${send} } catch { n := 0 }` : send;
    return random.pick([send, send, "n := 1 - n", `if n == 0 { ${send} }`, failing, caught]);
  }
  function typeOf(name) {
    const guard = () =>
      random.pick([
        "",
        "",
        "",
        " [@g]",
        " [n == 0]",
        name === "a" ? " [level > kept]" : "",
        hasOpaque ? ' [opaque("unread")]' : "",
      ]);
    const lines = STATES.flatMap((from) =>
      random.some(["go", "fail", "x", "y"], 1).map((event) => {
        const keeping = name === "a" ? random.maybe("kept := level", 0.2) : undefined;
        const code = [...random.times(event === "go" ? 2 : 1, statement), keeping].filter(Boolean).join("; ");
        return `${from} > ${random.pick(STATES)}: ${event}${guard()}${code && ` / ${code}`}`;
      }),
    );
    const variables = [
      { name: "n", initial: 0 },
      { name: "kept", initial: 0 },
      { name: "level", external: true, range: [0, 9] },
    ];
    return machine(lines, { semantics, variables, events: ["go", "x", "y", { name: "fail", fault: true }] });
  }
  const edges = [...new Set(Array.from({ length: 4 }, () => `${random.pick(PARTS)} ${random.pick(PARTS)}`))].map(
    (pair) => {
      const [source, target] = pair.split(" ");
      return connect(`${source}.out`, `${target}.in`);
    },
  );
  return system(Object.fromEntries(PARTS.map((name) => [name, typeOf(name)])), { edges });
}

function randomWiredQuestion(random) {
  const atoms = random.some(PARTS, 2).map((part) => [part, random.pick(STATES)]);
  return {
    text: atoms.map(([part, state]) => `${part}=${state}`).join(" and "),
    holds: ({ configuration }) => atoms.every(([part, state]) => configuration[part].includes(state)),
  };
}

describe("sets, against the plain search", () => {
  it.each([
    ["with data", randomDataSystem, randomQuestion, "a + b + p.a + p.b > 99"],
    ["of wired parts", randomWiredSystem, randomWiredQuestion, "a.n + b.n + c.n + d.n > 99"],
  ])("give the same counts, verdicts and findings on random systems %s", (_, systemOf, questionOf, impossible) => {
    let answeredBySets = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = seededRandom(seed);
      const model = systemOf(random);
      const [first, second, third] = [0, 1, 2].map(() => questionOf(random));
      model.types.Root.rules = [
        { name: "back", always_reachable: first.text },
        { name: "safe", never: second.text, tolerates: random.int(2) },
        { name: "ordered", after: first.text, never: second.text, until: third.text },
      ];
      const opened = open(model);
      expect(opened.reach(impossible, SETS), `seed ${seed}`).toEqual(opened.reach(impossible, PLAIN));
      for (const { text, holds } of [first, second, third]) {
        const [plain, bySets] = [PLAIN, SETS].map((limits) => opened.reach(text, limits));
        const about = `seed ${seed}, ${text}`;
        expect(bySets.answer, about).toBe(plain.answer);
        if (plain.answer !== "reachable") continue;
        const { start, steps } = opened.simulate(bySets.steps);
        expect(holds(steps.at(-1) ?? start), about).toBe(true);
        const lengthOf = (run) => run.steps.filter(({ event, send }) => event ?? send).length;
        expect(lengthOf(bySets), about).toBe(lengthOf(plain));
        // The plain search stops where it finds a run, and sets count all.
        if (bySets.configurations > plain.configurations) answeredBySets++;
      }
      const [plain, bySets] = [PLAIN, SETS].map((limits) => {
        const { verdicts, findings } = checkModel(opened.model, { limits });
        // Of several deadlocks or endless steps, either search may come to another first.
        const named = findings.map(({ code, part, name }) =>
          /^(deadlock|endless|exploration)/.test(code) ? code : `${code} ${part} ${name}`,
        );
        return [verdicts.map(({ verdict }) => verdict), [...new Set(named)].sort()];
      });
      expect(bySets, `seed ${seed}`).toEqual(plain);
    }
    expect(answeredBySets).toBeGreaterThan(SEEDS / 8);
  });
});

describe("a system with too many configurations to list", () => {
  it.each([
    ["a line", line(12), 5_786_632],
    // The hub is on, and each leaf in one of three states. Or one has tripped, and the others are off.
    ["a star", star(20), 3 ** 20 + 20],
    // The token is with one of 31 branches or 32 leaves, and each leaf without it is idle or eager.
    ["a tree", tree(5), 31 * 2 ** 32 + 32 * 2 ** 31],
    // The bus is free or has one sender, and each other client is idle, ready or waiting. But the last to ask gets a free bus.
    ["a bus", bus(16), 3 ** 16 - 1 + 16 * 3 ** 15],
    ["channels with a voter", voter(13), undefined],
  ])("is proved, whatever the order of its parts: %s", (_, family, configurations) => {
    const answers = [family, shuffled(family, seededRandom(1))].map(({ bundle, never }) => open(bundle).reach(never));
    expect(answers[0]).toMatchObject({ answer: "unreachable", ...(configurations && { configurations }) });
    expect(answers[0].configurations).toBeGreaterThan(5_000_000);
    expect(answers[1]).toEqual(answers[0]);
  });

  it("is counted exactly, and in words that can be read", () => {
    const { exact_configurations } = open(ring(21, 9)).reach("p0=never");
    expect(exact_configurations).toBe(String(9n ** 21n));
    expect(count(exact_configurations, "configuration")).toBe("about 1.1 × 10^20 configurations");
  });

  it("has a run to what is far away, and says that it may not be the shortest", () => {
    const opened = open(line(20).bundle);
    const stations = Array.from({ length: 20 }, (_, index) => `s${index}`);
    const { answer, steps, caveats } = opened.reach(stations.map((name) => `${name}=working`).join(" and "));
    const { final } = opened.simulate(steps);
    expect([answer, caveats]).toEqual(["reachable", ["There may be a shorter run."]]);
    expect(stations.flatMap((name) => final[name])).toEqual(stations.map(() => "working"));
  });

  it("has all its rules judged, and its findings", () => {
    const { bundle, never } = voter(13);
    bundle.types.Top.rules = [
      { name: "trips", never },
      { name: "can_trip", always_reachable: "voter=tripped" },
      { name: "can_trip_with_six_dead", always_reachable: "voter=tripped", tolerates: 6 },
    ];
    const { verdicts, findings } = checkModel(open(bundle).model);
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(["passed", "failed", "passed"]);
    expect(findings.filter(({ severity }) => severity === "warning").map(({ code }) => code)).not.toContain(
      "exploration-incomplete",
    );
  });
});

describe("a proof without time", () => {
  it("holds for a line whose stations each have a timer", () => {
    const { bundle, never } = line(12);
    const finish = bundle.types.Station.transitions.find(({ event }) => event === "finish");
    Object.assign(finish, { event: undefined, after: "5 s" });
    expect(open(bundle).reach(never, { setsFrom: 100 })).toMatchObject({
      answer: "unreachable",
      configurations: 5_786_632,
    });
  });

  it("leaves to the search with time what rests on a delay", () => {
    const answers = [3, 2].map(
      (wait) => open(fischer(3, 2, wait)).reach("inside1 and inside2", { setsFrom: 0 }).answer,
    );
    expect(answers).toEqual(["unreachable", "reachable"]);
  });

  it("never rules out what a run with timers and delayed sends comes to", () => {
    let proved = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = seededRandom(seed);
      const regions = randomTimedMachine(random);
      const opened = open(onePart(asType(regions, random.pick(["scxml", "xstate"]))));
      const limits = { setsFrom: 0, configurations: 2000 };
      const { steps } = opened.simulate(randomTimedSteps(random, 30));
      for (const { name } of statesOf(regions)) {
        const isSeen = steps.some(({ configuration, values }) => configuration[""].includes(name) && values.n === 3);
        const isProved = opened.reach(`${name} and n == 3`, limits).answer === "unreachable";
        expect(isSeen && isProved, `seed ${seed}, ${name}`).toBe(false);
        proved += Number(isProved);
      }
    }
    expect(proved).toBeGreaterThan(SEEDS / 2);
  });
});

describe("a search past its limit", () => {
  it("names what makes it large", () => {
    const { answer, caveats } = open(tangle(24)).reach("never", { configurations: 20_000 });
    expect(answer).toBe("unknown");
    expect(caveats[1]).toMatch(/^What makes it large is the variable "v\d+", the variable/);
  });

  it("says where timers keep it from using sets", () => {
    const { caveats } = open(fischer(6, 2, 3)).reach("inside1 and inside2", { configurations: 3000 });
    expect(caveats.at(-1)).toBe(
      "Where the answer may depend on timers, configurations are searched one by one, which limits their number.",
    );
  });
});
