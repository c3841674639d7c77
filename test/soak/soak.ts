import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { hasEnded } from "../../src/jobs/job.ts";
import { freePort } from "../../src/service/private-neo4j/start-private-neo4j.ts";
import { Database } from "../../src/store/database.ts";
import { dumpGraph } from "../support/graph.ts";
import { startProxy } from "../support/proxy.ts";
import { seededRandom } from "../support/random-models.ts";
import { client, newProjectId, settingsFor, startService } from "../support/service.ts";
import { DISTURBANCES, LEASE_SECONDS } from "./disturbances.ts";
import { generation } from "./generations.ts";
import { hashOfAnswer, PART_NUMBERS, QUESTIONS } from "./questions.ts";
import { judgeModel } from "./verdict.ts";

const WRITERS = 4;
const READERS = 8;
const MODELS = ["Alpha", "Beta"];
const ASKED = Object.entries(QUESTIONS).flatMap(([kind, { weight }]) => Array(weight).fill(kind));

/** Two instances, four writers and eight readers on one Neo4j, through the faults of `plan`. All on loopback. */
export async function soak(neo4j, plan) {
  const random = seededRandom(plan.seed);
  const deadline = Date.now() + plan.seconds * 1000;
  const project = newProjectId();
  const done = {
    uploads: 0,
    deletes: 0,
    cancels: 0,
    answers: Object.fromEntries(Object.keys(QUESTIONS).map((kind) => [kind, 0])),
    ...Object.fromEntries(Object.keys(DISTURBANCES).map((kind) => [kind, 0])),
    takenOver: 0,
    failed: {},
  };
  const faults = {
    lost: 0,
    appliedTwice: 0,
    outOfOrder: 0,
    wronglyFailed: 0,
    tornAnswers: 0,
    staleAnswers: 0,
    serverErrors: 0,
    wrongGraphs: 0,
  };
  const seen = new Map(MODELS.map((name) => [name, { accepted: [], reports: [], answers: [], latest: 0 }]));

  const instances = await Promise.all([false, true].map((isSecond) => startInstance(neo4j, plan, isSecond)));
  const apis = instances.map(({ service }) => client(service.url, project));

  /** A request to either instance. One that is down, frozen or cut off gives nothing. */
  async function ask(method, path, query, body?, timeoutMs = method === "GET" ? 1500 : 10_000) {
    const init = { body, signal: AbortSignal.timeout(timeoutMs) };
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
  // On a busy machine the readers get fewer answers for each upload, so they go on after the writers.
  const lacksAnswers = () => Object.values(done.answers).reduce((sum, count) => sum + count) < (plan.answers ?? 0);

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
    while (goesOn() || (lacksAnswers() && Date.now() < deadline)) {
      const name = random.pick(MODELS);
      const kind = random.pick(ASKED);
      const part = random.int(PART_NUMBERS);
      const model = seen.get(name);
      const { path, query, body } = QUESTIONS[kind].request(name, part);
      const atLeast = model.latest;
      const asked = performance.now();
      const response = await ask(body ? "POST" : "GET", path, query, body && JSON.stringify(body), 4000);
      if (!response) continue;
      model.answers.push({ kind, part, atLeast, hash: hashOfAnswer(response.body) });
      done.answers[kind]++;
      // A reader that never rests would starve the writers of a small machine.
      await sleep(random.int(40) + 3 * (performance.now() - asked));
    }
  }

  async function disturb() {
    const events = random.shuffle(Object.keys(DISTURBANCES).flatMap((kind) => Array(plan[kind]).fill(kind)));
    for (const [step, kind] of events.entries()) {
      while (done.uploads < (plan.uploads * (step + 1)) / (events.length + 1) && goesOn()) await sleep(20);
      await sleep(random.int(200));
      if (!goesOn()) break;
      await DISTURBANCES[kind]({ instance: random.pick(instances), neo4j, random, plan });
      done[kind]++;
      plan.progress?.(done);
    }
    isChaosOver = true;
  }

  const database = new Database(neo4j.connection);
  try {
    const rehearsal = client(instances[0].service.url);
    for (const number of [1, 2]) await rehearsal.ingest(generation("Rehearsal", number));
    await Promise.all([disturb(), ...Array.from({ length: WRITERS }, write), ...Array.from({ length: READERS }, read)]);
    // Connections that are still half open would hold up the questions below.
    for (const { proxy } of instances) proxy.set("open");
    const jobs = await allJobs(apis[0]);
    done.takenOver = jobs.filter((job) => job.history.filter((move) => move.status === "running").length > 1).length;
    for (const { error } of jobs.filter((job) => job.status === "failed"))
      done.failed[error.code] = (done.failed[error.code] ?? 0) + 1;
    const fresh = client(instances[0].service.url);
    for (const [name, model] of seen) {
      const last = judgeModel(name, { ...model, jobs: jobs.filter((job) => job.model === name) }, faults);
      if (last !== undefined) await fresh.ingest(generation(name, last));
    }
    if (!isDeepStrictEqual(await dumpGraph(database, project), await dumpGraph(database, fresh.project)))
      faults.wrongGraphs++;
    return { done, faults };
  } finally {
    await Promise.all([database.close(), ...instances.map(({ service }) => service.stop())]);
    for (const { proxy } of instances) proxy.close();
  }
}

/** A service behind a proxy of its own. The second routes, and has no cache to speak of, so it reads each view from the graph. */
async function startInstance(neo4j, plan, isSecond) {
  const proxy = await startProxy(neo4j.connection, { keepsPackets: false });
  const uri = isSecond && plan.routing ? proxy.connection.uri.replace(/^bolt/, "neo4j") : proxy.connection.uri;
  const settings = {
    ...settingsFor({ ...proxy.connection, uri }),
    PORT: String(await freePort()),
    LEASE_SECONDS: String(LEASE_SECONDS),
    VIEW_CACHE_BYTES: isSecond ? "1" : "",
    JOB_RETENTION_SECONDS: "86400",
    QUERY_THREADS: "1",
  };
  const instance = {
    proxy,
    async start() {
      instance.service = await startService(settings, { main: plan.main });
    },
  };
  await instance.start();
  return instance;
}

/** Oldest first, once all have ended or have had ample time to. Some were accepted with the answer lost. */
async function allJobs(api) {
  for (let tries = 0; ; tries++) {
    const jobs = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await api.read("/ingest-jobs", { limit: 1000, cursor });
      jobs.push(...page.jobs);
      cursor = page.next;
    }
    if (tries === 480 || jobs.every((job) => hasEnded(job.status))) return jobs.reverse();
    await sleep(500);
  }
}
