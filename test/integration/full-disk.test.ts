import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { findJava } from "../../src/service/private-neo4j/find-java.ts";
import { Database } from "../../src/store/database.ts";
import { expireLease, PATIENT } from "../support/harness.ts";
import { toggle } from "../support/models.ts";
import { ROOT } from "../support/paths.ts";
import { client, runCli, startService } from "../support/service.ts";

// These tests tell one story, in order. The free space that the service sees is made up. The write that fails is real:
// Neo4j runs under a limit on file size.
const MIB = 2 ** 20;
const LIMIT = 18 * MIB;
const folder = mkdtempSync(join(tmpdir(), "behavior-disk-"));
const DATA_DIR = join(folder, "data");
const LOGS = join(DATA_DIR, "neo4j/data/transactions/neo4j");
const setFree = (mib) => writeFileSync(join(folder, "free"), String(mib * MIB));
let service: Awaited<ReturnType<typeof startService>>;
let api: ReturnType<typeof client>;

/** Its upload is small, and its records hold 25 MB. */
const wordy = {
  types: { Root: {}, T: { states: [{ name: "on", initial: true, doc: "word ".repeat(20_000) }] } },
  root: {
    name: "M",
    type: "Root",
    parts: Array.from({ length: 250 }, (_, index) => ({ name: `p${index}`, type: "T" })),
  },
};

/** Puts the limit on whichever engine runs Neo4j, for as long as the file `limit` is there. */
async function limitedEngines() {
  const bin = join(folder, "bin");
  const isLimited = `[ -e "${join(folder, "limit")}" ]`;
  const script = (name, text) =>
    writeFileSync(join(bin, name), `#!/bin/sh\nPATH="${process.env.PATH}"\n${text}\n`, { mode: 0o755 });
  mkdirSync(bin);
  writeFileSync(join(folder, "limit"), String(LIMIT));
  script("java", `${isLimited} && ulimit -f ${LIMIT / 512}\nexec "${(await findJava()).command ?? "java"}" "$@"`);
  script(
    "docker",
    `${isLimited} && [ "$1" = run ] && shift && set -- run --ulimit fsize=${LIMIT} "$@"\nexec docker "$@"`,
  );
  return { JAVA_HOME: "", PATH: bin + delimiter + process.env.PATH };
}

beforeAll(async () => {
  setFree(1000);
  const gauge = { DISK_GAUGE: folder, NODE_OPTIONS: `--require "${join(ROOT, "test/support/disk-gauge.cjs")}"` };
  const settings = { ...PATIENT, DATA_DIR, NEO4J_HEAP: "800m" };
  service = await startService({ ...settings, ...gauge, ...(await limitedEngines()) });
  api = client(service.url);
  await api.ingest(toggle("kept"));
});

afterAll(async () => {
  await service?.stop();
  rmSync(folder, { recursive: true });
});

it("refuses an upload and a delete while the disk is nearly full, names it, and goes on serving", async () => {
  setFree(60);
  const refusal = { status: 507, code: "disk-full", detail: expect.stringContaining(`${DATA_DIR} (DATA_DIR)`) };
  expect((await api.upload(toggle("lost"))).body).toMatchObject(refusal);
  expect((await api.send("DELETE", "/models/M")).body).toMatchObject(refusal);
  expect((await api.stateView("M")).transitions[0].guard).toBe("kept");
});

it("fails a job whose records do not fit, and takes one whose records do", async () => {
  setFree(120);
  const { body } = await api.upload(wordy, { wait: true });
  expect(body.error).toMatchObject({ code: "disk-full", message: expect.stringContaining("has 120 MiB free") });
  const file = join(folder, "wordy.json");
  writeFileSync(file, JSON.stringify(wordy));
  expect((await runCli(["ingest", file, "--project", "third", "--url", service.url])).code).toBe(3);
  expect((await api.ingest(toggle("edited"))).revision).toBe(2);
});

it("outlasts a disk that fills during a commit, repairs the torn log, and has all that was stored", async () => {
  setFree(1000);
  const { body: job } = await api.upload(wordy, { name: "Wordy", project_id: "other" });
  await expect.poll(service.log).toContain("starts as soon as there is room");
  expect((await api.send("GET", "/models")).body).toMatchObject({
    status: 503,
    detail: expect.stringContaining(DATA_DIR),
  });

  // A Neo4j that is stopped after such a failure writes its buffer again, which leaves bytes that fit no entry.
  // They must outlast the value that they begin in, or Neo4j reads to the file's end and takes the log as merely cut off.
  const torn = readdirSync(LOGS).find((file) => statSync(join(LOGS, file)).size === LIMIT);
  const log = openSync(join(LOGS, torn), "r+");
  writeSync(log, Buffer.alloc(MIB, 0xfe), 0, MIB, LIMIT - MIB);
  closeSync(log);
  rmSync(join(folder, "limit"));

  await expect.poll(service.log).toContain("Recovering its store");
  // A repair's own server answers for a moment too, so only the service's word tells that the last start is done.
  await expect.poll(service.log, { timeout: 500_000 }).toContain("The private Neo4j runs again");
  const password = readFileSync(join(DATA_DIR, "neo4j/password"), "utf8");
  const database = new Database({
    uri: /bolt:[^,]+/.exec(service.log())[0],
    username: "neo4j",
    password,
    database: "neo4j",
  });
  await expireLease(database, job).finally(() => database.close());
  expect((await client(service.url, "other").job(job.id, { wait: true })).status, service.log()).toBe("succeeded");
  const views = await Promise.all([1, 2].map((revision) => api.stateView("M", { revision })));
  expect(views.map(({ transitions }) => transitions[0].guard)).toEqual(["kept", "edited"]);
  expect((await client(service.url, "other").stateView("M.p249")).states[0].doc).toHaveLength(100_000);
  expect(await (await fetch(`${service.url}/metrics`)).text()).toContain("behavior_view_fallback_parts_total 0");
});
