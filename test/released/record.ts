// Records what a release stores and answers: `npx tsx test/released/record.ts CHECKOUT COMMIT`.
// CHECKOUT is a built clone at that commit. The tests in `released.test.ts` hold every later build to the result.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Database } from "../../src/store/database.ts";
import { onePart, toggle } from "../support/models.ts";
import { startScratchNeo4j } from "../support/neo4j.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { client, settingsFor, startService } from "../support/service.ts";
import { dumpStore } from "./store-dump.ts";
import { surfaceOf } from "./surface.ts";

const [checkout, commit] = process.argv.slice(2);
const main = join(checkout, "dist/cli/main.js");
const example = (name) => readFileSync(join(checkout, "examples", name), "utf8");
const exported = (target) =>
  execFileSync(process.execPath, [main, "export", target, "--python", PYTHON], { cwd: checkout, encoding: "utf8" });

const EDGE_CASES = onePart(
  {
    states: [{ name: "idle", initial: true }, { name: "pick", kind: "choice" }, "待机", "__proto__"],
    transitions: [
      { from: "idle", to: "pick", event: "go", effect: "log", priority: 2 },
      { from: "pick", to: "__proto__", guard: "else" },
      { from: "pick", to: "待机", guard: "tired" },
    ],
    actions: [{ name: "log", input_params: [], output_params: ["line"] }],
    fork_joins: [{ name: "split", branches: [[], ["log"]] }],
    scenarios: [{ name: "wrong", events: ["go"], final: "idle", item_kinds: [] }],
  },
  "Odd",
);

/** In the order of their upload. */
const UPLOADS = [
  ["PumpStation", example("pump-station.yaml").replaceAll("is_duty", "on_duty")],
  ["PumpStation", example("pump-station.yaml").replaceAll("priming", "filling")],
  ["PumpStation", example("pump-station.yaml")],
  ["Assistant", example("assistant-tiers.yaml")],
  ["Elevator", example("elevator.mmd")],
  ["Helpdesk", example("helpdesk-agent.yaml")],
  ["Release", example("release-process.md")],
  ["Lander", exported("examples/lander.py:Lander")],
  ["Odd", JSON.stringify(EDGE_CASES)],
  ["Waiting", JSON.stringify(toggle("first", "Waiting"))],
];

const REPLAYS = [
  ["PumpStation.duty_pump", { steps: [{ event: "level_low", guards: { is_duty: false } }, { event: "level_low" }] }],
  ["Elevator", { steps: [{ event: "call" }, { event: "fault", guards: { "fault cleared": false } }] }],
  ["Helpdesk", { from: "review", steps: [{ guards: { 'context.approved == "no"': false } }] }],
  ["Lander.engine", { steps: [{ event: "arm" }, { event: "touchdown" }] }],
  ["Odd", { steps: [{ event: "go", guards: { tired: false } }] }],
];

async function fill(api) {
  for (const [name, text] of UPLOADS) await api.ingest(text, { name });
  await api.ingest(toggle("gone", "Deleted"));
  await api.send("DELETE", "/models/Deleted");
  await api.ingest(toggle("tried", "Waiting"), { dry_run: true });
  // These ids belong to the model `Lander`, so the job fails.
  await api.upload(exported("examples/lander.py:Lander"), { name: "Thief", wait: true });
}

async function leaveJobs(api) {
  const { body: unwanted } = await api.upload(toggle("cancelled", "Waiting"));
  await api.send("POST", `/ingest-jobs/${unwanted.id}/cancel`);
  await api.upload(toggle("queued", "Waiting"));
  await api.upload(toggle("queued", "Fresh"));
}

async function* questions(api) {
  for (const path of ["/projects", "/models", "/parts", "/ingest-jobs"]) yield { path };
  for (const { id: view_id, has_states } of (await api.read("/parts")).parts) {
    if (has_states) yield { path: "/state-view", query: { view_id } };
  }
  for (const { name, root_id: view_id, revision: last } of (await api.read("/models")).models) {
    yield { path: `/models/${name}/revisions` };
    for (let revision = 1; revision <= last; revision++) {
      for (const path of ["/action-view", "/findings"]) yield { path, query: { view_id, revision } };
      if (last > 1) yield { path: "/state-view", query: { view_id, depth: 9, revision, compare: 2 } };
      if (revision > 1) yield { path: `/models/${name}/changes`, query: { to: revision } };
    }
  }
  for (const [view_id, body] of REPLAYS) yield { path: "/replay", query: { view_id }, body };
}

const folder = join(ROOT, "test/released", commit);
const save = (name, lines) => writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
const saveJson = (name, entries) =>
  save(
    name,
    entries.map((entry) => JSON.stringify(entry)),
  );
mkdirSync(folder, { recursive: true });

const neo4j = await startScratchNeo4j();
const database = new Database(neo4j.connection);
let service = await startService(settingsFor(neo4j.connection), { main });
try {
  await fill(client(service.url, commit));
  await service.stop();
  service = await startService({ ...settingsFor(neo4j.connection), JOB_CONCURRENCY: "0" }, { main });
  const api = client(service.url, commit);
  await leaveJobs(api);

  const answers = [];
  for await (const { path, query, body } of questions(api)) {
    const answer = await api.send(body ? "POST" : "GET", path, query, { body: JSON.stringify(body) });
    if (answer.status !== 200) throw new Error(answer.text);
    answers.push({ path, query, body, answer: answer.body });
  }
  saveJson("answers.jsonl", answers);
  saveJson("uploads.jsonl", [...new Map(UPLOADS)]);
  saveJson("store.jsonl", await dumpStore(database));
  save("surface.txt", await surfaceOf(checkout, service.url));
} finally {
  await service.stop();
  await database.close();
  await neo4j.stop();
}
