// Records what a release stores and answers: `npx tsx test/released/record.ts CHECKOUT COMMIT`.
// CHECKOUT is a built clone at that commit, and the folder COMMIT here has the `program.ts` that calls its library.
// The two `released.test.ts` hold every later build to the result, once `RELEASES` names it.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Database } from "../../src/store/database.ts";
import { toggle } from "../support/models.ts";
import { startScratchNeo4j } from "../support/neo4j.ts";
import { PYTHON } from "../support/paths.ts";
import { client, settingsFor, spawnCli, startService } from "../support/service.ts";
import {
  answersOfProgram,
  answerToRequest,
  nameOfRequest,
  RELEASES,
  readAnswer,
  recordedLines,
  recordingOf,
  writeFiles,
} from "./answers.ts";
import { MODELS } from "./models.ts";
import { COMMANDS, REFUSED, REQUESTS, SERVICE_COMMANDS } from "./questions.ts";
import { dumpStore } from "./store-dump.ts";
import { surfaceOf } from "./surface.ts";

const [checkout, commit] = process.argv.slice(2);
const main = join(checkout, "dist/cli/main.js");
const example = (name) => readFileSync(join(checkout, "examples", name), "utf8");

const files = new Map(Object.entries(MODELS));
for (const name of ["airlock.py", "oven.yaml", "turnstile.scxml"]) files.set(name, example(name));
const cwd = writeFiles(files);
const output = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });
const exported = (target) =>
  JSON.stringify(JSON.parse(output(process.execPath, main, "export", target, "--python", PYTHON)));
files.set("crane.json", exported("crane.py:Crane"));
writeFileSync(join(cwd, "crane.json"), files.get("crane.json"));

const PRINT_HOOK = `import json, crane
from tg_model.execution.behavior import behavior_authoring_projection
print(json.dumps(behavior_authoring_projection(crane.Hoist), default=str))`;

/** In the order of their upload. */
const UPLOADS = [
  ["PumpStation", example("pump-station.yaml").replaceAll("is_duty", "on_duty")],
  ["PumpStation", example("pump-station.yaml").replaceAll("priming", "filling")],
  ["PumpStation", example("pump-station.yaml")],
  ["Site", files.get("site.yaml")],
  ["Site", files.get("site-mended.yaml")],
  ["Oven", example("oven.yaml")],
  ["Elevator", example("elevator.mmd")],
  ["Release", example("release-process.md")],
  ["Helpdesk", example("helpdesk-agent.yaml")],
  ["Turnstile", example("turnstile.scxml")],
  ["Login", files.get("login.scxml")],
  ["Player", example("media-player.json")],
  ["Latch", exported("latch.mjs:latch")],
  ["Airlock", exported("airlock.py:Airlock")],
  ["Crane", files.get("crane.json")],
  ["Hoist", output(PYTHON, "-B", "-c", PRINT_HOOK)],
  ["Waiting", JSON.stringify(toggle("first", "Waiting"))],
];

async function fill(api) {
  for (const [name, text] of UPLOADS) await api.ingest(text, { name });
  await api.ingest(toggle("gone", "Deleted"));
  await api.send("DELETE", "/models/Deleted");
  await api.ingest(toggle("tried", "Waiting"), { dry_run: true });
  // These ids belong to the model `Crane`, so the job fails.
  await api.upload(files.get("crane.json"), { name: "Thief", wait: true });
}

async function leaveJobs(api) {
  const { body: unwanted } = await api.upload(toggle("cancelled", "Waiting"));
  await api.send("POST", `/ingest-jobs/${unwanted.id}/cancel`);
  await api.upload(toggle("queued", "Waiting"));
  await api.upload(toggle("queued", "Fresh"));
}

async function* answersOfRoutes(api) {
  for (const request of [...REQUESTS, ...REFUSED]) {
    const { status, answer } = await answerToRequest(api, request);
    if ((status !== 200) !== REFUSED.includes(request)) throw new Error(`${nameOfRequest(request)} gave ${status}.`);
    yield { ...request, ...(status === 200 ? { answer } : { status, answer: { code: answer.code } }) };
  }
}

async function* answersOfCommands(commands, ...more) {
  for (const command of commands) {
    const { code, stdout } = await spawnCli([...command.split(" "), ...more], { cwd, main });
    yield { command, answer: { ...readAnswer(stdout), exit: code } };
  }
}

function* answersOfLibrary() {
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(checkout, join(cwd, "node_modules/behavior-projector"));
  cpSync(recordingOf(commit, "program.ts"), join(cwd, "program.mts"));
  const printed = output(process.execPath, join(checkout, "node_modules/tsx/dist/cli.mjs"), "program.mts");
  for (const [call, answer] of answersOfProgram(printed)) yield { call, answer };
}

const save = (name, lines) => writeFileSync(recordingOf(commit, name), `${lines.join("\n")}\n`);

async function saveJson(name, entries) {
  const lines = [];
  for await (const entry of entries) lines.push(JSON.stringify(entry));
  save(name, lines);
}

await saveJson("files.jsonl", files);
await saveJson("uploads.jsonl", new Map(UPLOADS));
await saveJson("commands.jsonl", answersOfCommands(COMMANDS));
await saveJson("library.jsonl", answersOfLibrary());

const neo4j = await startScratchNeo4j();
const database = new Database(neo4j.connection);
let service = await startService(settingsFor(neo4j.connection), { main });
try {
  await fill(client(service.url, commit));
  await service.stop();
  service = await startService({ ...settingsFor(neo4j.connection), JOB_CONCURRENCY: "0" }, { main });
  const api = client(service.url, commit);
  await leaveJobs(api);

  await saveJson("answers.jsonl", answersOfRoutes(api));
  await saveJson("views.jsonl", answersOfCommands(SERVICE_COMMANDS, "--project", commit, "--url", service.url));
  await saveJson("store.jsonl", await dumpStore(database));
  const earlier = RELEASES.filter((each) => each !== commit).flatMap((each) => recordedLines(each, "surface.txt"));
  const surface = new Set(await surfaceOf(checkout, service.url));
  for (const line of earlier) surface.delete(line);
  save("surface.txt", [...surface]);
} finally {
  await service.stop();
  await database.close();
  await neo4j.stop();
  rmSync(dirname(cwd), { recursive: true });
}
