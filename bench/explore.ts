import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createMachine } from "xstate";
import { getShortestPaths } from "xstate/graph";
import { line } from "../test/support/families.ts";
import { ROOT } from "../test/support/paths.ts";
import { bins, cyclingRegions, ring } from "../test/support/shapes.ts";
import { time } from "./measure.ts";
import { hasSpin, searchInSpin } from "./spin.ts";

// Each search asks for something that no run leads to, and so goes through every configuration.

const BIN_SIZE = 80;

const range = (length) => [...Array(length).keys()];

function expectCount(who, count, expected) {
  if (count !== expected) throw new Error(`${who} searched ${count} configurations, and not ${expected}.`);
}

/** The same ring in Promela. One `d_step` is one of our steps. */
function promelaRing(parts, states) {
  const move = (part) => `s[${part % parts}] = (s[${part % parts}] + 1) % ${states}`;
  const ticks = range(parts).map((part) => `:: d_step { ${move(part)}; ${move(part + 1)} }`);
  return [`byte s[${parts}];`, "active proctype ring() {", "do", ...ticks, "od", "}", ""].join("\n");
}

/** The same bins in Promela. */
function promelaBins(size) {
  const moves = ["abc", "bca", "cab"].flatMap(([bin, next, other]) => [
    `filling && ${bin} < ${size - 1} -> ${bin}++`,
    `!filling && ${bin} > 0 -> ${bin}--`,
    `filling && ${bin} > ${next} && ${next} <= ${other} -> ${bin}--; ${next}++`,
  ]);
  const steps = ["filling = !filling", ...moves].map((move) => `:: d_step { ${move} }`);
  return ["byte a, b, c;", "bool filling = true;", "active proctype bins() {", "do", ...steps, "od", "}", ""].join(
    "\n",
  );
}

/** The same line in Promela. A station's states are numbered from `empty` to `held_full`. */
function promelaLine(count) {
  const last = count - 1;
  // A station that has handed its work on asks the one before, which may hand on in turn.
  const handOn = (at) => {
    const taken = `s[${at}] = 0; ${at > 0 ? `if :: s[${at - 1}] == 3 -> ${handOn(at - 1)} :: else fi` : "skip"}`;
    return at === last
      ? `if :: control == 0 -> ${taken} :: else fi`
      : `if :: s[${at + 1}] == 0 -> s[${at + 1}] = 1; ${taken} :: else fi`;
  };
  const each = (branches) =>
    range(count)
      .map((at) => `if ${branches(`s[${at}]`)} :: else fi`)
      .join("; ");
  const hold = each((s) => `:: ${s} == 0 -> ${s} = 5 :: ${s} >= 1 && ${s} <= 3 -> ${s} = 6`);
  const release = each((s) => `:: ${s} == 5 -> ${s} = 0 :: ${s} == 6 -> ${s} = 1`);
  const moves = range(count).flatMap((at) => [
    `s[${at}] == 1 -> s[${at}] = 2`,
    `s[${at}] == 2 || s[${at}] == 3 -> s[${at}] = 3; ${handOn(at)}`,
    `s[${at}] == 2 -> s[${at}] = 4; control = 1; ${hold}`,
    `s[${at}] == 4 -> s[${at}] = 5; control = 2`,
  ]);
  const steps = ["control == 0 && s[0] == 0 -> s[0] = 1", `control == 2 -> control = 0; ${release}`, ...moves];
  const body = steps.map((move) => `:: d_step { ${move} }`);
  return [`byte control, s[${count}];`, "active proctype line() {", "do", ...body, "od", "}", ""].join("\n");
}

function xstateRegions(count, states) {
  const region = (index) => ({
    initial: "s0",
    states: Object.fromEntries(
      range(states).map((at) => [`s${at}`, { on: { [`e${index}`]: `s${(at + 1) % states}` } }]),
    ),
  });
  return createMachine({
    type: "parallel",
    states: Object.fromEntries(range(count).map((at) => [`r${at}`, region(at)])),
  });
}

export async function timeExploration(rounds, record) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-bench-"));
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
  const save = (name, model) => writeFileSync(join(folder, name), JSON.stringify(model));
  /** In a new process, from the model's text to the answer. */
  function search(file, condition, expected) {
    const result = JSON.parse(run(process.execPath, join(ROOT, "bench/search-once.mjs"), file, condition));
    expectCount("The library", result.configurations, expected);
    return result;
  }

  async function timeCommand(name, condition, expected, answer = "unreachable") {
    const command = [join(ROOT, "dist/cli/main.js"), "reach", `${name}.json`, condition, "--format", "json"];
    function ours() {
      const result = JSON.parse(run(process.execPath, ...command));
      expectCount("The command", result.configurations, expected);
      if (result.answer !== answer) throw new Error(`The answer on ${name} is ${result.answer}.`);
    }
    record(name, await time(ours));
  }
  /** The whole command, and Spin with its compile. */
  async function againstSpin(name, condition, expected) {
    await timeCommand(name, condition, expected);
    const spin = () => expectCount("Spin", searchInSpin(folder, `${name}.pml`), expected);
    if (hasSpin) record(`${name} in Spin`, await time(spin));
  }

  try {
    save("ring.json", ring(7, 8));
    save("regions.json", cyclingRegions(Array(6).fill(7)));
    save("small.json", cyclingRegions([10, 10, 10, 10, 10, 5]));
    save("large.json", cyclingRegions([10, 10, 10, 10, 10, 50]));
    writeFileSync(join(folder, "ring.pml"), promelaRing(7, 8));
    save("bins.json", bins(BIN_SIZE));
    writeFileSync(join(folder, "bins.pml"), promelaBins(BIN_SIZE));

    for (const count of [12, 20, 30]) save(`line-${count}.json`, line(count).bundle);
    writeFileSync(join(folder, "line-12.pml"), promelaLine(12));
    save("ring-100.json", ring(100, 8));
    const allWorking = range(20)
      .map((at) => `s${at}=working`)
      .join(" and ");

    for (let round = 0; round < rounds; round++) {
      await againstSpin("line-12", line(12).never, 5_786_632);
      await timeCommand("line-30", line(30).never, 1.1358595668697683e17);
      await timeCommand("ring-100", "p0=never", 2 ** 297);
      await timeCommand("line-20", allWorking, 216_706_638_456, "reachable");
      await againstSpin("ring", "p0=never", 2 ** 20);
      await againstSpin("bins", "a > most or b > most or c > most", 2 * BIN_SIZE ** 3);
      record("regions", search("regions.json", "never", 7 ** 6).ms);
      record("fewer", search("small.json", "never", 500_000).ms);
      const large = search("large.json", "never", 5_000_000);
      record("more", large.ms);
      record("bytes each", large.bytes / large.configurations);
    }
    // It takes about a minute, so it runs once.
    const paths = () => expectCount("XState", getShortestPaths(xstateRegions(6, 7)).length, 7 ** 6);
    record("xstate", await time(paths));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
