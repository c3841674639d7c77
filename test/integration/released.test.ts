import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Database, lock } from "../../src/store/database.ts";
import { MIGRATIONS } from "../../src/store/migrate.ts";
import { answerToRequest, nameOfRequest, RELEASES, readAnswer, recorded, recordedLines } from "../released/answers.ts";
import { expectAnswer } from "../released/expect-answer.ts";
import { loadStore } from "../released/store-dump.ts";
import { surfaceOf } from "../released/surface.ts";
import { BLOCKED, connection, hold, PATIENT } from "../support/harness.ts";
import { startScratchNeo4j } from "../support/neo4j.ts";
import { ROOT } from "../support/paths.ts";
import { client, runCli, settingsFor, spawnService, startService } from "../support/service.ts";

// Each suite follows one upgrade, in order. `test/released/record.ts` made their fixtures.

const FORMAT = "MATCH (s:BehaviorStore) RETURN s.format AS format";

let neo4j: Omit<Awaited<ReturnType<typeof startScratchNeo4j>>, "restart">;
let database: Database;
let service: Awaited<ReturnType<typeof startService>>;

function settings(more = {}) {
  // The recorded jobs grow older with every run of this test.
  return { ...settingsFor(neo4j.connection), ...PATIENT, JOB_RETENTION_SECONDS: "9999999999", ...more };
}

async function partsServedFromTheArchive() {
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  return Number(/^behavior_view_fallback_parts_total (\d+)/m.exec(metrics)[1]);
}

beforeAll(async () => {
  // A release's store replaces all that the server holds, and a server that the user names may hold more than ours.
  neo4j = process.env.TEST_NEO4J_URI ? await startScratchNeo4j("1g") : { connection, stop: async () => {} };
  database = new Database(neo4j.connection);
});

afterAll(async () => {
  await database.close();
  await neo4j.stop();
});

/** Gives the enclosing suite the store of a release, and the checks that every release must pass. */
function useRelease(release) {
  beforeAll(() => loadStore(database, recorded(release, "store.jsonl")));
  afterAll(() => service?.stop());
  const api = () => client(service.url, release);
  const uploads = new Map(recorded(release, "uploads.jsonl"));

  async function expectRecordedAnswers(isAsked = (_request) => true) {
    for (const request of recorded(release, "answers.jsonl").filter(isAsked)) {
      const { status, answer } = await answerToRequest(api(), request);
      expect.soft(status, nameOfRequest(request)).toBe(request.status ?? 200);
      expectAnswer(release, nameOfRequest(request), answer, request.answer);
    }
  }

  async function opensWhole() {
    service = await startService(settings({ JOB_CONCURRENCY: "0" }));
    await expectRecordedAnswers();
    expect(await database.run(FORMAT)).toEqual([{ format: MIGRATIONS.length }]);
    expect(await partsServedFromTheArchive()).toBe(0);
  }

  async function runsQueuedJobs() {
    const { jobs: queued } = await api().read("/ingest-jobs", { status: "queued" });
    await service.stop();
    service = await startService(settings());
    const ended = await Promise.all(queued.map(({ id }) => api().job(id, { wait: true })));
    expect(ended).toMatchObject([
      { model: "Fresh", status: "succeeded", revision: 1, changes: { created: 3 } },
      { model: "Waiting", status: "succeeded", revision: 2, changes: { created: 0, updated: 1, deleted: 0 } },
    ]);
    expect((await api().stateView("Waiting")).transitions).toMatchObject([{ guard: "queued" }]);
    expect(await partsServedFromTheArchive()).toBe(0);
  }

  /** `revisions` has those of the models that are bundles. */
  async function uploadAgain(revisions) {
    const changes = { created: 0, updated: 0, deleted: 0 };
    for (const [name, text] of [...uploads].filter(([name]) => name !== "Waiting")) {
      const job = await api().ingest(text, { name });
      expectAnswer(release, `upload ${name} again`, job, {
        changes,
        ...(name in revisions && { revision: revisions[name] }),
      });
      const forced = await api().ingest(text, { name, force: true });
      expect(forced, name).toMatchObject({ changes, revision: job.revision });
      await api().actionView((await api().read("/parts", { model: name })).parts[0].id);
    }
    expect(await partsServedFromTheArchive()).toBe(0);
  }

  async function editGuard(name, before, after) {
    const job = await api().ingest(uploads.get(name).replace(before, after), { name });
    expect(job.changes).toMatchObject({ created: 0, updated: 1, deleted: 0 });
    expect((await api().read(`/models/${name}/changes`)).changes).toMatchObject([
      { before: { guard: before }, after: { guard: after } },
    ]);
    await expectRecordedAnswers(({ query }) => query?.revision);
    return job;
  }

  return { api, opensWhole, runsQueuedJobs, uploadAgain, editGuard };
}

describe("the store of d44a9ee", () => {
  const { api, opensWhole, runsQueuedJobs, uploadAgain, editGuard } = useRelease("d44a9ee");

  it("loses nothing to a kill in the middle of the upgrade", async () => {
    const release = await hold(database, `MATCH (s:BehaviorStore) ${lock("s")}`);
    const doomed = spawnService(settings());
    await expect.poll(() => database.run(BLOCKED)).toHaveLength(1);
    await doomed.stop("SIGKILL");
    await release();
    expect(await database.run(FORMAT)).toEqual([{ format: 1 }]);
  });

  it("gives the recorded answers, with the graph's own records", opensWhole);

  it("gives the tables and differences of revisions that were stored without requirements", async () => {
    const table = (kind) => api().read("/table", { view_id: "PumpStation", kind, revision: 1 });
    expect((await table("transitions")).rows).toContainEqual(
      expect.arrayContaining(["PumpStation.duty_pump", "level_low"]),
    );
    for (const kind of ["matrix", "items"]) expect((await table(kind)).rows).not.toEqual([]);
    expect(await table("requirements")).toMatchObject({ columns: expect.arrayContaining(["Verdict"]), rows: [] });
    const { changes } = await api().read("/models/PumpStation/changes", { combine: true });
    expect((await api().read("/models/PumpStation/diff")).changes).toEqual(
      expect.arrayContaining(changes.map(({ change, name }) => expect.objectContaining({ change, name }))),
    );
    expect(changes).not.toEqual([]);
  });

  it("runs the jobs that were queued", runsQueuedJobs);

  it("changes no record when an upload is sent again, and keeps a bundle's revision", async () => {
    await uploadAgain({ PumpStation: 3, Assistant: 1, Lander: 1, Odd: 1 });
  });

  it("has corrected an agent's handoff, which lacked its loop, and given the agent its variables", async () => {
    const { changes } = await api().read("/models/Helpdesk/changes");
    expect(new Set(changes.map(({ kind }) => kind))).toEqual(new Set(["succession", "variable"]));
  });

  it("writes only an edit's own change, and still serves the old revisions", async () => {
    expect(await editGuard("Odd", "tired", "weary")).toMatchObject({ revision: 2 });
  });
});

describe("the store of 3e064db", () => {
  const { opensWhole, runsQueuedJobs, uploadAgain, editGuard } = useRelease("3e064db");

  it("gives the recorded answers, with the graph's own records", opensWhole);

  it("gives the recorded answers to the commands that call the service", async () => {
    for (const { command, answer } of recorded("3e064db", "views.jsonl")) {
      const { code, stdout } = await runCli([...command.split(" "), "--project", "3e064db", "--url", service.url]);
      expectAnswer("3e064db", command, { ...readAnswer(stdout), exit: code }, answer);
    }
  });

  it("still has every route, parameter, field, flag, setting and metric of any release", async () => {
    const surface = new Set(await surfaceOf(ROOT, service.url));
    const released = RELEASES.flatMap((release) => recordedLines(release, "surface.txt"));
    expect(released.filter((line) => !surface.has(line))).toEqual([]);
  });

  it("runs the jobs that were queued", runsQueuedJobs);

  it("changes no record when an upload is sent again, and keeps a bundle's revision", async () => {
    await uploadAgain({ PumpStation: 3, Site: 2, Oven: 1, Airlock: 1, Crane: 1 });
  });

  it("writes only an edit's own change, and still serves the old revisions", async () => {
    expect(await editGuard("Site", "valid", "known")).toMatchObject({ revision: 3 });
  });
});
