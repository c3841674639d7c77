import { rmSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { startScratchNeo4j } from "../support/neo4j.ts";
import { SABOTAGES, sabotagedCopy } from "./sabotage.ts";
import { soak } from "./soak.ts";

const { without, ...plan } = new Command("npm run soak --")
  .option("--uploads <count>", "at least this many", Number, 500)
  .option("--kills <count>", "kill -9 of an instance", Number, 20)
  .option("--freezes <count>", "an instance stopped for longer than its lease", Number, 8)
  .option("--restarts <count>", "of Neo4j", Number, 2)
  .option("--seed <number>", "for the order of events", Number, 1)
  .option("--seconds <limit>", "after which the run ends whatever it has done", Number, 900)
  .addOption(new Option("--without <protection>", "take it out, to see the soak fail").choices(Object.keys(SABOTAGES)))
  .parse()
  .opts();

const copy = without && sabotagedCopy(without);
const neo4j = await startScratchNeo4j();
try {
  const progress = ({ uploads, views, kills, freezes, restarts }) =>
    console.error(`${uploads} uploads, ${views} views, ${kills} kills, ${freezes} freezes, ${restarts} restarts`);
  const { done, faults } = await soak(neo4j, {
    ...plan,
    routing: true,
    progress,
    main: copy && join(copy, "dist/cli/main.js"),
  });
  console.log({ done, faults });
  const isComplete = ["uploads", "kills", "freezes", "restarts"].every((key) => done[key] >= plan[key]);
  const isSound = Object.values(faults).every((count) => count === 0);
  console.log(!isSound ? "FAILED" : isComplete ? "Passed." : "FAILED: the time ran out.");
  process.exitCode = isSound && isComplete ? 0 : 1;
} finally {
  await neo4j.stop();
  if (copy) rmSync(copy, { recursive: true });
}
