import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { DIALER } from "../support/dialer.ts";
import { fleet } from "../support/fleet.ts";
import { useService } from "../support/harness.ts";
import { example, flawsOf, onePart, system, toggle, walk } from "../support/models.ts";
import { MAIN, ROOT } from "../support/paths.ts";
import { randomEdit, randomModel, seededRandom } from "../support/random-models.ts";
import { cleanEnvironment, runCli } from "../support/service.ts";

const service = useService({ KEPT_REVISIONS: "3", MAX_PICTURE_ELEMENTS: "200" });
// It runs no job, so it has seen no model before it is asked.
const other = useService({ JOB_CONCURRENCY: "0", MAX_PICTURE_ELEMENTS: "100000", PICTURE_SECONDS: "0.1" });

it.each(readdirSync(join(ROOT, "examples")).filter((file) => file.includes(".") && !file.endsWith(".py")))(
  "serves %s as the walker maps it, and draws it",
  async (file) => {
    const api = service.api();
    const pure = walk(example(file), { name: "M" });
    expect((await api.ingest(example(file), { name: "M" })).warnings).toEqual([]);
    const { id } = pure.outline.parts[0];
    expect([await api.stateView(id, { depth: 9 }), await api.actionView(id)]).toEqual([
      pure.stateView(id, { depth: 9 }),
      pure.actionView(id),
    ]);
    const { headers, text } = await api.send("GET", "/state-view", { view_id: id, depth: 9, format: "svg" });
    expect([headers.get("content-type"), text.slice(0, 4)]).toEqual(["image/svg+xml; charset=utf-8", "<svg"]);
  },
);

it("shows an edit of only a value, a variable or a statement at once, and lists it", async () => {
  const api = service.api();
  let text = DIALER;
  await api.ingest(text);
  const first = await api.stateView("Dialer");
  for (const [old, edited, changes] of [
    ["limit: 2", "limit: 1", ["variable limit"]],
    ["unit: dB", "unit: dBm", ["variable signal"]],
    ["left: 0", "left: 1", ["action count"]],
    ["tries := 0", "tries := 1", ["transition idle → calling on dial", "action begin"]],
  ]) {
    text = text.replace(old, edited);
    const { revision } = await api.ingest(text);
    const pure = walk(text);
    expect(await api.stateView("Dialer")).toEqual(pure.stateView("Dialer", { revision }));
    expect(await api.actionView("Dialer")).toEqual(pure.actionView("Dialer", { revision }));
    const listed = (await api.read("/models/Dialer/changes")).changes;
    expect(listed.map(({ kind, name }) => `${kind} ${name}`)).toEqual(changes);
    if (revision === 2) expect(await api.stateView("Dialer", { revision: 1 })).toEqual(first);
  }
});

it("serves each kept revision's bytes as they were, and no older one", async () => {
  const api = service.api();
  const view = (query = {}) => api.send("GET", "/state-view", { view_id: "M", ...query });
  const texts = [];
  for (const guard of "abcd") texts.push(await api.ingest(toggle(guard)).then(async () => (await view()).text));
  const fresh = other.api(api.project);
  for (const revision of [2, 3, 4])
    expect((await fresh.send("GET", "/state-view", { view_id: "M", revision })).text).toBe(texts[revision - 1]);
  expect((await api.read("/models/M/revisions")).revisions.map(({ revision }) => revision)).toEqual([4, 3, 2]);
  expect([
    (await view({ revision: 1 })).status,
    (await view({ compare: 1 })).status,
    (await view({ revision: 5 })).status,
  ]).toEqual([404, 404, 404]);
});

it("compares a part that only one of the revisions has", async () => {
  const api = service.api();
  await api.ingest(system({ gone: { states: ["x"] } }));
  await api.ingest(system({ come: { states: ["y"] } }));
  const marks = async (view_id, query) =>
    (await api.stateView(view_id, query)).states.map(({ name, change }) => `${name} ${change}`);
  expect(await marks("M", { compare: 1, depth: 1 })).toEqual(["y created", "x deleted"]);
  expect([
    await marks("M.gone", { compare: 1 }),
    await marks("M.come", { compare: 1 }),
    await marks("M.gone", { revision: 1 }),
  ]).toEqual([["x deleted"], ["y created"], ["x undefined"]]);
});

it("lists the changes that the job counted and that its dry run foretold, with closed comparisons", async () => {
  const api = service.api();
  const random = seededRandom(3);
  let model = randomModel(random);
  let last = 0;
  for (let edit = 0; edit < 12; edit++, model = randomEdit(random, model)) {
    const { change_list } = await api.ingest(model, { dry_run: true });
    const { changes, revision } = await api.ingest(model);
    const listed = revision === last ? [] : (await api.read("/models/M/changes", { limit: 1000 })).changes;
    expect(listed).toEqual(change_list);
    for (const type of ["created", "updated", "deleted"])
      expect(listed.filter(({ change }) => change === type).length).toBe(changes[type]);
    if (last > 0)
      expect(
        [await api.actionView("M", { compare: last }), await api.stateView("M", { compare: last, depth: 9 })].flatMap(
          flawsOf,
        ),
      ).toEqual([]);
    last = revision;
  }
});

it("counts findings in the job, lists them page by page, and replays", async () => {
  const api = service.api();
  const job = await api.ingest(system({ a: { ...toggle().types.T, events: ["go", "idle"] }, b: { states: ["x"] } }));
  expect(job.findings).toEqual({ error: 1, warning: 1, note: 2 });
  const first = await api.read("/findings", { view_id: "M", limit: 3 });
  const rest = await api.read("/findings", { view_id: "M", cursor: first.next });
  expect([...first.findings, ...rest.findings].map(({ part, code }) => `${part} ${code}`)).toEqual([
    "M.a dead-end-state",
    "M.a unused-event",
    "M.b no-initial-state",
    "M.b dead-end-state",
  ]);

  const replay = (body) => api.send("POST", "/replay", { view_id: "M.a" }, { body });
  expect((await replay('{"steps": [{"event": "go"}]}')).body).toEqual({
    steps: [{ event: "go", outcome: "fired", from: ["off"], to: ["on"], effect: "" }],
    final: ["on"],
  });
  for (const body of ["", "{", '{"steps": [{"evnet": "go"}]}', '{"from": "of", "steps": []}'])
    expect((await replay(body)).status).toBe(400);
});

it("says how to narrow a picture that is too large or too slow, and draws the next", async () => {
  const api = service.api();
  await api.ingest(fleet(20));
  const draw = (client, view_id, format = "svg") => client.send("GET", "/action-view", { view_id, format });
  expect((await draw(api, "Fleet")).body).toMatchObject({
    status: 422,
    detail: expect.stringMatching(/MAX_PICTURE_ELEMENTS.*`depth`/),
  });
  expect((await draw(api, "Fleet", "dot")).status).toBe(200);

  const random = seededRandom(1);
  const actions = Array.from({ length: 2000 }, (_, index) => `a${index}`);
  await api.ingest(
    onePart({
      actions,
      successions: [...actions, ...actions].map((from) => ({ from, to: random.pick(actions), label: "x" })),
    }),
  );
  const hurried = other.api(api.project);
  expect((await draw(hurried, "M")).body).toMatchObject({
    code: "picture-too-large",
    detail: expect.stringContaining("`depth`"),
  });
  expect((await draw(api, "Fleet.group_0.unit_0")).status).toBe(200);
});

it("uploads on every save, goes on after a bad one, and names a dry run's changes", async () => {
  const api = service.api();
  const folder = mkdtempSync(join(tmpdir(), "behavior-watch-"));
  const file = join(folder, "model.json");
  // As editors do it: a new file takes the old one's place.
  const save = (text) => {
    writeFileSync(`${file}.new`, text);
    renameSync(`${file}.new`, file);
  };
  save(JSON.stringify(toggle("a")));
  const args = ["ingest", file, "--project", api.project, "--url", service.url];
  const child = spawn(process.execPath, [MAIN, ...args, "--watch"], { env: cleanEnvironment() });
  onTestFinished(() => child.kill() && rmSync(folder, { recursive: true }));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));

  await expect.poll(() => output).toContain("revision 1");
  save("{");
  await expect.poll(() => output).toContain("not valid JSON");
  save(JSON.stringify(toggle("b")));
  await expect.poll(() => output).toContain("revision 2");

  writeFileSync(join(folder, "next.json"), JSON.stringify(toggle("c")));
  expect((await runCli([...args.with(1, join(folder, "next.json")), "--dry-run"])).stdout).toContain(
    '~ M: transition off → on on go (guard: "b" → "c")\n',
  );
});
