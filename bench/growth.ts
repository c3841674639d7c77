import { checkModel, deriveTests, reach, simulate } from "../src/index.ts";
import { machine } from "../test/support/data-machines.ts";
import { connect, onePart, prepare, system } from "../test/support/models.ts";
import { regions } from "./dimensions.ts";
import { time } from "./measure.ts";

const range = (length) => [...Array(length).keys()];
const read = (model) => prepare(model).value;
const lone = (count, lineOf) => onePart(machine(range(count).map(lineOf)));
const chain = (count) => lone(count, (at) => `s${at} > s${at + 1}: e${at}`);

function raisingRegions(count) {
  const actions = range(count).map((at) => ({ name: `x${at}`, raises: `e${at}` }));
  return regions(count, () => "tick", { effectOf: (at) => `x${at}`, backOf: (at) => `e${at}`, actions });
}

function ruledChain(count) {
  const parts = Object.fromEntries(range(count).map((at) => [`p${at}`, machine(["off > on: go / send go via out"])]));
  return system(parts, {
    edges: range(count - 1).map((at) => connect(`p${at}.out`, `p${at + 1}.in`)),
    rules: range(count - 1).map((at) => ({ name: `r${at}`, never: `p${at}=off and p${at + 1}=on` })),
  });
}

function checkWaived(count) {
  const events = range(count).map((at) => `e${at}`);
  const waivers = events.map((name) => ({ code: "unused-event", name, reason: "spare" }));
  return checkModel(read(onePart({ states: [{ name: "a", initial: true }], events })), { waivers });
}

/** By their titles: a size, and the work at any size. Each is timed at that size, and at a quarter of it. */
export const GROWTH_ROWS = {
  "a step of 10,000 regions that each raise an event": [
    10_000,
    (size) => simulate(read(raisingRegions(size)), { steps: [{ event: "tick" }] }),
  ],
  "`check` of a chain of 1,600 parts, with a rule on each link": [1600, (size) => checkModel(read(ruledChain(size)))],
  "`check` of 48,000 findings, with a waiver for each": [48_000, checkWaived],
  "`reach` along 2,000 states, with an event for each link": [
    2000,
    (size) => reach(read(chain(size)), { condition: `s${size}` }),
  ],
  "`tests` of the same": [2000, (size) => deriveTests(read(chain(size)))],
  "`tests` of one state with 1,600 events": [1600, (size) => deriveTests(read(lone(size, (at) => `a > a: e${at}`)))],
  "`tests` of 400 guards on one event": [400, (size) => deriveTests(read(lone(size, (at) => `a > a: e [@g${at}]`)))],
};

export async function timeGrowth(rounds, record) {
  for (const [title, [size, work]] of Object.entries(GROWTH_ROWS)) {
    for (let round = 0; round < rounds; round++) {
      record(`a quarter of ${title}`, await time(() => work(size / 4)));
      record(title, await time(() => work(size)));
    }
  }
}
