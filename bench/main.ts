import { readFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { Command } from "commander";
import { Database } from "../src/store/database.ts";
import { startScratchNeo4j, startTestNeo4j } from "../test/support/neo4j.ts";
import { newProjectId, settingsFor, startService } from "../test/support/service.ts";
import { timeCommands, timeSaves } from "./commands.ts";
import { timeDimensions } from "./dimensions.ts";
import { timeEngine } from "./engine.ts";
import { timeExploration } from "./explore.ts";
import { timeExporter } from "./exporter.ts";
import { timeGrowth } from "./growth.ts";
import { timeHealth } from "./health.ts";
import { ingestRound, timeProduct } from "./ingests.ts";
import { samples } from "./measure.ts";
import { timeNeighbours } from "./neighbours.ts";
import { timePictures } from "./pictures.ts";
import { report } from "./report.ts";
import { routesOn } from "./routes.ts";
import { indexForSweep } from "./sweep.ts";
import { timeSysml } from "./sysml.ts";
import { timeTimers } from "./timers.ts";
import { checkSameViews, eachPartOnce, randomParts, startPlainView, viewPaths, wholeModel } from "./views.ts";

const SMALL = 1000;
const LARGE = 10_000;
const SETTLING_ROUNDS = 2;
const ROUNDS_BETWEEN = 3;
const { rounds, largeRounds, warmUps, engineOnly, serviceOnly, dimensions } = new Command("npm run bench --")
  .option("--rounds <count>", "at 1,000 parts", Number, 9)
  .option("--large-rounds <count>", "at 10,000 parts", Number, 5)
  .option("--warm-ups <count>", "rounds that are not counted", Number, 5)
  .option("--engine-only", "only the rows that need no database")
  .option("--service-only", "only the rows that need one")
  .option(
    "--dimensions",
    "instead, each job of the library, or with --service-only each route, on models that are large in one way",
  )
  .parse()
  .opts();

const startNeo4j = () => (process.env.TEST_NEO4J_URI ? startTestNeo4j() : startScratchNeo4j("6g"));

if (dimensions) {
  const neo4j = serviceOnly && (await startNeo4j());
  const service = neo4j && (await startService(settingsFor(neo4j.connection)));
  try {
    console.log(await timeDimensions(service ? (dimension, size) => routesOn(service, dimension, size) : undefined));
  } finally {
    await service?.stop();
    await neo4j?.stop();
  }
  process.exit();
}

const results = samples();
// The rows that start processes come first, since a process with a large heap is slow to start another.
for (const timeRows of serviceOnly
  ? []
  : [timeExploration, timeTimers, timeCommands, timeExporter, timeSysml, timeEngine, timeGrowth])
  await timeRows(rounds, results.add);
if (engineOnly) {
  console.log(report(results));
  process.exit();
}

const neo4j = await startNeo4j();
const database = new Database(neo4j.connection);
const stops = [neo4j.stop, () => database.close()];

try {
  const settings = { ...settingsFor(neo4j.connection), WAIT_SECONDS: "600" };
  const service = await startService(settings);
  stops.push(service.stop);
  const metric = async (name) =>
    Number(new RegExp(`^${name} (.+)`, "m").exec(await (await fetch(`${service.url}/metrics`)).text())[1]);

  // A new index makes Neo4j plan every query again, which would be charged to whoever came next.
  const sweepProjects = Array.from({ length: warmUps + rounds }, newProjectId);
  for (const project of sweepProjects) await indexForSweep(database, project);

  const small = [];
  for (let turn = -warmUps; turn < rounds; turn++) {
    console.error(turn < 0 ? "Warming up" : `Round ${turn + 1} at 1,000 parts`);
    small.push(
      await ingestRound(
        { database, service },
        SMALL,
        { turn: Math.abs(turn), sweepProject: sweepProjects.pop() },
        turn < 0 ? () => {} : results.add,
      ),
    );
  }

  const large = [];
  for (let turn = largeRounds > 0 ? -1 : 0; turn < largeRounds; turn++) {
    console.error(turn < 0 ? "Warming up at 10,000 parts" : `Round ${turn + 1} at 10,000 parts`);
    const recordAs = (prefix) => (name, ms) => turn >= 0 && results.add(`${prefix} ${name}`, ms);
    // Each scrape starts the event loop's histogram afresh.
    const watchingTheLoop = async (work) => {
      await metric("nodejs_eventloop_lag_max_seconds");
      await work();
      results.add("stall", 1000 * (await metric("nodejs_eventloop_lag_max_seconds")));
    };
    large.push(await timeProduct(service, LARGE, recordAs("large"), watchingTheLoop));
    // The sizes alternate, since a shared machine's speed drifts. The first small rounds pay for the large one's garbage.
    for (let after = -SETTLING_ROUNDS; turn >= 0 && after < ROUNDS_BETWEEN; after++) {
      await timeProduct(service, SMALL, after < 0 ? () => {} : recordAs("between"));
    }
  }

  const { nodes, edges } = small[0].counts;

  console.error("Views");
  const plain = await startPlainView(neo4j.connection, small.at(-1).sweep);
  stops.push(plain.stop);
  const paths = await viewPaths(service.url, small.at(-1).product);
  const largePaths = large[0] && (await viewPaths(service.url, large[0].project));
  // The first of these warm the code of both servers, and are not counted.
  await randomParts(plain.url, paths);
  const unseen = async () => eachPartOnce(service.url, await viewPaths(service.url, small.pop().product));
  for (let turn = 0; turn < warmUps; turn++) await unseen();
  if (largePaths) results.add("large part uncached", await eachPartOnce(service.url, largePaths));
  await checkSameViews([service.url, plain.url], paths);
  for (let turn = 0; turn < rounds; turn++) {
    results.add("part uncached", await unseen());
    results.add("plain part", await randomParts(plain.url, paths));
    results.add("part", await randomParts(service.url, paths));
    if (largePaths) results.add("large part", await randomParts(service.url, largePaths));
    results.add("plain whole", await wholeModel(plain.url, paths));
    results.add("whole", await wholeModel(service.url, paths));
  }
  if (largePaths && process.platform === "linux") {
    results.add("memory", Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${service.pid}/status`, "utf8"))[1]) / 1024);
  }
  console.error("Pictures");
  await timePictures(service, rounds, results.add);
  await timeSaves(service, rounds, results.add);
  console.error("Neighbours");
  await timeNeighbours(service, results.add);
  // It would run the jobs of the service that comes next.
  await service.stop();
  console.error("Health");
  await timeHealth(settings, results.add);

  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`,
  );
  console.log(`At 1,000 parts each contender left ${nodes} nodes and ${edges} edges.\n\n${report(results)}`);
} finally {
  for (const stop of stops.reverse()) await stop();
}
