import { rmSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { startScratchNeo4j } from "../support/neo4j.ts";
import { DISTURBANCES } from "./disturbances.ts";
import { SABOTAGES, sabotagedCopy } from "./sabotage.ts";
import { soak } from "./soak.ts";

const SHORT = { uploads: 300, kills: 10, freezes: 4, restarts: 1, cuts: 10, delays: 10, halfOpens: 5, seconds: 900 };
const LONG = {
  uploads: 1500,
  kills: 200,
  freezes: 60,
  restarts: 10,
  cuts: 330,
  delays: 250,
  halfOpens: 150,
  seconds: 7200,
};
/** With these the driver gives up a silent connection after 6 s, and not after two minutes. */
const KEEP_ALIVE = { "server.bolt.connection_keep_alive": "3s", "server.bolt.connection_keep_alive_probes": "2" };

const { without, long, ...given } = new Command("npm run soak --")
  .option("--long", "1,000 faults, and not 40")
  .option("--uploads <count>", "at least this many", Number)
  .option("--kills <count>", "kill -9 of an instance", Number)
  .option("--freezes <count>", "an instance stopped for longer than its lease", Number)
  .option("--restarts <count>", "of Neo4j", Number)
  .option("--cuts <count>", "an instance's connections to Neo4j closed", Number)
  .option("--delays <count>", "those connections held up", Number)
  .option("--half-opens <count>", "those connections closed at one end only", Number)
  .option("--seed <number>", "for the order of events", Number, 1)
  .option("--seconds <limit>", "after which the run ends whatever it has done", Number)
  .addOption(new Option("--without <protection>", "take it out, to see the soak fail").choices(Object.keys(SABOTAGES)))
  .parse()
  .opts();
const plan = { ...(long ? LONG : SHORT), ...given };
const KINDS = ["uploads", ...Object.keys(DISTURBANCES)];

const copy = without && (await sabotagedCopy(without));
const neo4j = await startScratchNeo4j(undefined, KEEP_ALIVE);
try {
  const progress = (done) => console.error(KINDS.map((kind) => `${done[kind]} ${kind}`).join(", "));
  const { done, faults } = await soak(neo4j, {
    ...plan,
    routing: true,
    halfOpenMs: 20_000,
    progress,
    main: copy && join(copy, "dist/cli/main.js"),
  });
  console.dir({ done, faults });
  const isComplete = KINDS.every((key) => done[key] >= plan[key]);
  const isSound = Object.values(faults).every((count) => count === 0);
  console.log(!isSound ? "FAILED" : isComplete ? "Passed." : "FAILED: the time ran out.");
  process.exitCode = isSound && isComplete ? 0 : 1;
} finally {
  await neo4j.stop();
  if (copy) rmSync(copy, { recursive: true });
}
