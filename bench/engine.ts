import { findInModel } from "../src/index.ts";
import { replay } from "../src/system/running/replay.ts";
import { prepare, typeOf } from "../test/support/models.ts";
import { regions } from "../test/support/shapes.ts";
import { time } from "./measure.ts";

function ticking(count, steps) {
  const type = typeOf(regions(count));
  return () => replay(type, { steps: Array(steps).fill({ event: "tick" }) });
}

/** By their titles. Each includes resolving and compiling the machine. */
export const ENGINE_ROWS = {
  "one step of 5,000 regions": () => ticking(5000, 1),
  "1,000 steps of 30 regions": () => ticking(30, 1000),
  "1,000 steps of 300 regions": () => ticking(300, 1000),
  "findings of 30 regions, each with a guard, and 10 scenarios": () => {
    // Reading the model checks its types, and `findInModel` does not repeat that for the sound ones.
    return () => findInModel(prepare(regions(30, 10)).value);
  },
};

export async function timeEngine(rounds, record) {
  for (const [title, setUp] of Object.entries(ENGINE_ROWS)) {
    const work = setUp();
    for (let round = 0; round < rounds; round++) record(title, await time(work));
  }
}
