import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { hasEnded } from "../../src/jobs/job.ts";
import { contentHash } from "../../src/model/ids.ts";
import { freePort } from "../../src/service/private-neo4j/start-private-neo4j.ts";
import { Database } from "../../src/store/database.ts";
import { dumpGraph } from "../support/graph.ts";
import { seededRandom } from "../support/random-models.ts";
import { client, newProjectId, settingsFor, startService } from "../support/service.ts";
import { generation, PARTS } from "./generations.ts";
import { judgeModel } from "./verdict.ts";

const WRITERS = 4;
const READERS = 8;
const MODELS = ["Alpha", "Beta"];
const LEASE_SECONDS = 2;

/** Two instances, four writers and eight readers on one Neo4j, through the faults of `plan`. All on loopback. */
export async function soak(neo4j, plan) {
  const random = seededRandom(plan.seed);
  const deadline = Date.now() + plan.seconds * 1000;
  const project = newProjectId();
  const done = {
    uploads: 0,
    deletes: 0,
    cancels: 0,
    views: 0,
    kills: 0,
    freezes: 0,
    restarts: 0,
    takenOver: 0,
    failed: 0,
  };
  const faults = {
    lost: 0,
    appliedTwice: 0,
    outOfOrder: 0,
    tornViews: 0,
    staleViews: 0,
    serverErrors: 0,
    wrongGraphs: 0,
  };
  const seen = new Map(MODELS.map((name) => [name, { accepted: [], reports: [], views: [], latest: 0 }]));

  const ports = [await freePort(), await freePort()];
  const start = (index) => {
    // The second instance routes. With no cache to speak of, every view is read from the graph.
    const uri = index === 1 && plan.routing ? neo4j.connection.uri.replace(/^bolt/, "neo4j") : neo4j.connection.uri;
    const settings = {
      PORT: String(ports[index]),
      LEASE_SECONDS: String(LEASE_SECONDS),
      VIEW_CACHE_BYTES: index ? "1" : "",
    };
    return startService(
      { ...settingsFor({ ...neo4j.connection, uri }), ...settings, JOB_RETENTION_SECONDS: "86400" },
      { main: plan.main },
    );
  };
  const instances = await Promise.all([start(0), start(1)]);
  const apis = ports.map((port) => client(`http://127.0.0.1:${port}`, project));

  /** A request to either instance. One that is down, frozen or cut off gives nothing. */
  async function ask(method, path, query, body?) {
    const init = { body, signal: AbortSignal.timeout(method === "GET" ? 1500 : 10_000) };
    const response = await random
      .pick(apis)
      .send(method, path, query, init)
      .catch(() => undefined);
    if (response?.status === 500) faults.serverErrors++;
    if (response?.status < 300) return response;
    await sleep(200);
  }

  let isChaosOver = false;
  let generations = 0;
  const goesOn = () => Date.now() < deadline && !(isChaosOver && done.uploads >= plan.uploads);

  async function write() {
    while (goesOn()) {
      const name = random.pick(MODELS);
      const number = ++generations;
      const sent = performance.now();
      const isDelete = random.int(25) === 0;
      const response = await (isDelete
        ? ask("DELETE", `/models/${name}`, { wait: false })
        : ask(
            "POST",
            "/ingest-jobs",
            {},
            JSON.stringify({ ...generation(name, number), [`generation_${number}`]: true }),
          ));
      if (!response) continue;
      let job = response.body;
      const model = seen.get(name);
      model.accepted.push({ id: job.id, sent, answered: performance.now() });
      done[isDelete ? "deletes" : "uploads"]++;
      if (random.int(15) === 0 && (await ask("POST", `/ingest-jobs/${job.id}/cancel`))) done.cancels++;
      while (!hasEnded(job.status) && Date.now() < deadline)
        job = (await ask("GET", `/ingest-jobs/${job.id}`, { wait: true }))?.body ?? job;
      if (hasEnded(job.status)) model.reports.push(job);
      model.latest = Math.max(model.latest, job.revision ?? 0);
    }
  }

  async function read() {
    while (goesOn()) {
      const name = random.pick(MODELS);
      const kind = random.pick(["state", "action"]);
      const model = seen.get(name);
      const path = random.int(3) === 0 ? name : `${name}.p${random.int(PARTS)}`;
      const atLeast = model.latest;
      const asked = performance.now();
      const response = await ask("GET", `/${kind}-view`, { view_id: path, depth: 1 });
      if (!response) continue;
      model.views.push({ kind, path, atLeast, revision: response.body.revision, hash: contentHash(response.text) });
      done.views++;
      // A reader that never rests would starve the writers of a small machine.
      await sleep(random.int(40) + 3 * (performance.now() - asked));
    }
  }

  async function disturb() {
    const events = random.shuffle(["kills", "freezes", "restarts"].flatMap((kind) => Array(plan[kind]).fill(kind)));
    for (const [step, kind] of events.entries()) {
      while (done.uploads < (plan.uploads * (step + 1)) / (events.length + 1) && goesOn()) await sleep(20);
      await sleep(random.int(200));
      if (!goesOn()) break;
      const index = random.int(2);
      if (kind === "restarts") await neo4j.restart();
      else if (kind === "kills") {
        await instances[index].stop("SIGKILL");
        instances[index] = await start(index);
      } else {
        // Longer than a lease, so that the instance wakes as a worker whose job has been given to another.
        instances[index].signal("SIGSTOP");
        await sleep(LEASE_SECONDS * 1000 + 1500);
        instances[index].signal("SIGCONT");
      }
      done[kind]++;
      plan.progress?.(done);
    }
    isChaosOver = true;
  }

  const database = new Database(neo4j.connection);
  try {
    const rehearsal = client(instances[0].url);
    for (const number of [1, 2]) await rehearsal.ingest(generation("Rehearsal", number));
    await Promise.all([disturb(), ...Array.from({ length: WRITERS }, write), ...Array.from({ length: READERS }, read)]);
    const jobs = await allJobs(apis[0]);
    done.takenOver = jobs.filter((job) => job.history.filter((move) => move.status === "running").length > 1).length;
    done.failed = jobs.filter((job) => job.status === "failed").length;
    const fresh = client(instances[0].url);
    for (const [name, model] of seen) {
      const last = judgeModel(name, { ...model, jobs: jobs.filter((job) => job.model === name) }, faults);
      if (last !== undefined) await fresh.ingest(generation(name, last));
    }
    if (!isDeepStrictEqual(await dumpGraph(database, project), await dumpGraph(database, fresh.project)))
      faults.wrongGraphs++;
    return { done, faults };
  } finally {
    await Promise.all([database.close(), ...instances.map((instance) => instance.stop())]);
  }
}

/** Oldest first, once all have ended or have had ample time to. Some were accepted with the answer lost. */
async function allJobs(api) {
  for (let tries = 0; ; tries++) {
    const { jobs } = await api.read("/ingest-jobs", { limit: 10_000 });
    if (tries === 60 || jobs.every((job) => hasEnded(job.status))) return jobs.reverse();
    await sleep(500);
  }
}
