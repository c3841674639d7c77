import { gzipSync } from "node:zlib";
import Ajv from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { fleet } from "../support/fleet.ts";
import { dumpGraph } from "../support/graph.ts";
import { useDatabase, useService } from "../support/harness.ts";
import { connect, example, onePart, system, toggle } from "../support/models.ts";

const service = useService({ MAX_UPLOAD_BYTES: "200000" });
const database = useDatabase();
const TOGGLE = JSON.stringify(toggle());

function form(bytes, field = "file") {
  const body = new FormData();
  body.set(field, new Blob([bytes]), "model.json");
  return body;
}

describe("uploads", () => {
  it("answers 202 with the job's address, and records each move", async () => {
    const api = service.api();
    const { status, headers, body } = await api.upload(toggle());
    expect([status, body.status, body.revision]).toEqual([202, "queued", null]);
    const job = await (await fetch(`${service.url}${headers.get("location")}&wait=true`)).json();
    expect(job).toMatchObject({
      id: body.id,
      project_id: api.project,
      model: "M",
      status: "succeeded",
      revision: 1,
      error: null,
    });
    expect(job.history.map((move) => move.status)).toEqual(["queued", "running", "succeeded"]);
  });

  it.each([
    ["with a form's content type", TOGGLE, { "Content-Type": "application/x-www-form-urlencoded" }],
    ["gzipped and marked", gzipSync(TOGGLE), { "Content-Encoding": "gzip" }],
    ["gzipped and unmarked", gzipSync(TOGGLE), {}],
    ["as a multipart file", form(TOGGLE), {}],
    ["as a gzipped multipart file", form(gzipSync(TOGGLE)), {}],
  ])("takes a model %s", async (_, body, headers) => {
    const response = await service.api().upload(body, { wait: true }, { headers });
    expect([response.status, response.body.changes.created]).toEqual([200, 3]);
  });

  it("makes no job of an invalid model", async () => {
    const api = service.api();
    await api.ingest(toggle());
    const { status, headers, body } = await api.upload(
      onePart({ states: ["a", "a"], actions: [{ name: "x", then: "y" }] }),
    );
    expect([status, headers.get("content-type"), body.errors.length]).toEqual([
      422,
      "application/problem+json; charset=utf-8",
      2,
    ]);
    expect((await api.read("/ingest-jobs")).jobs).toHaveLength(1);
  });

  it("reports a dry run's changes and writes nothing", async () => {
    const api = service.api();
    await api.ingest(toggle(), { dry_run: true });
    expect((await api.read("/models")).models).toEqual([]);
    await api.ingest(toggle("old"));
    const before = await dumpGraph(database, api.project);
    expect(await api.ingest(toggle("new"), { dry_run: true })).toMatchObject({
      dry_run: true,
      revision: 1,
      changes: { updated: 1 },
    });
    expect([await dumpGraph(database, api.project), (await api.stateView("M")).revision]).toEqual([before, 1]);
  });

  it("counts revisions on through a delete, and warns of a new root id", async () => {
    const api = service.api();
    const revisions = [];
    for (const guard of ["a", "a", "b", "a"]) revisions.push((await api.ingest(toggle(guard))).revision);
    expect(await api.send("DELETE", "/models/M")).toMatchObject({
      status: 200,
      body: { kind: "delete", changes: { deleted: 3 } },
    });
    expect([
      (await api.send("DELETE", "/models/M")).status,
      (await api.send("GET", "/state-view", { view_id: "M" })).status,
    ]).toEqual([404, 404]);
    revisions.push((await api.ingest(toggle("a"))).revision);
    expect(revisions).toEqual([1, 1, 2, 3, 4]);
    expect((await api.ingest(toggle("a", "Other"), { name: "M" })).warnings).toMatchObject([
      { code: "root-id-changed" },
    ]);
  });

  it("keeps a name that looks like a path, a header or Cypher as text", async () => {
    const api = service.api();
    const name = "a/b?c#d\r\nX: y `) DELETE n // 待";
    await api.ingest(toggle(), { name });
    expect((await api.stateView("M")).model).toBe(name);
    expect((await api.send("DELETE", `/models/${encodeURIComponent(name)}`)).body.status).toBe("succeeded");
  });
});

describe("views", () => {
  it("follows `depth`, and gives empty lists for a part without behavior", async () => {
    const api = service.api();
    await api.ingest(fleet(2));
    const states = async (depth) => (await api.stateView("Fleet", { depth })).states.length;
    const actions = async (query) => (await api.actionView("Fleet", query)).actions.length;
    expect([await states(0), await states(1), await states(2)]).toEqual([0, 0, 20]);
    expect([await actions({}), await actions({ depth: 1 }), await actions({ hide: "effect_only" })]).toEqual([
      20, 0, 18,
    ]);
  });

  it("shows an action's decomposition", async () => {
    const api = service.api();
    await api.ingest(
      onePart({ states: ["s"], actions: ["outer", { name: "inner", parent_action: "outer", input_params: ["x"] }] }),
    );
    const [outer] = (await api.actionView("M")).actions;
    expect(await api.actionView(outer.id)).toMatchObject({
      root: { id: outer.id, name: "outer", type: "action" },
      actions: [{ name: "inner", parent_action: outer.id, input_params: '["x"]' }],
    });
    const [state] = (await api.stateView("M")).states;
    expect((await api.send("GET", "/action-view", { view_id: state.id })).status).toBe(404);
  });

  it("names the nearest path to a misspelled one", async () => {
    const api = service.api();
    await api.ingest(system({ pump: {} }));
    for (const route of ["/state-view", "/action-view", "/findings"]) {
      expect((await api.send("GET", route, { view_id: "M.pmup" })).body.detail).toContain('Did you mean "M.pump"?');
    }
  });

  it("lists the ids of a path that fits two parts, in one model or in two", async () => {
    const api = service.api();
    const dotted = system({ a: {}, "a.b": {} });
    dotted.root.parts[0].parts = [{ name: "b", type: "a" }];
    await api.ingest(dotted);
    await api.ingest(toggle(), { name: "second" });
    for (const view_id of ["M.a.b", "M"]) {
      const { status, body } = await api.send("GET", "/state-view", { view_id });
      expect([status, body.candidates.length]).toEqual([409, 2]);
      expect((await api.stateView(body.candidates[1].id)).part.id).toBe(body.candidates[1].id);
    }
  });

  it("answers 304 until the model changes, and compresses a large view", async () => {
    const api = service.api();
    await api.ingest(fleet(20));
    const get = (headers) => api.send("GET", "/action-view", { view_id: "Fleet" }, { headers });
    const packed = await get({});
    const plain = await get({ "Accept-Encoding": "identity" });
    expect([packed.headers.get("content-encoding"), plain.headers.get("content-encoding"), packed.text]).toEqual([
      "gzip",
      null,
      plain.text,
    ]);
    const known = { "If-None-Match": packed.headers.get("etag") };
    expect((await get(known)).status).toBe(304);
    await api.ingest(fleet(19));
    expect((await get(known)).status).toBe(200);
  });
});

describe("lists", () => {
  async function everyPage(api, path, name) {
    const entries = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await api.read(path, { limit: 2, cursor });
      entries.push(...page[name]);
      cursor = page.next;
    }
    return entries;
  }

  it("pages through each", async () => {
    const api = service.api();
    for (const model of [toggle("g", "Zed"), fleet(3), toggle("g", "Abe")]) await api.ingest(model);
    expect((await everyPage(api, "/models", "models")).map((model) => model.name)).toEqual(["Abe", "Fleet", "Zed"]);
    expect((await everyPage(api, "/ingest-jobs", "jobs")).map((job) => job.model)).toEqual(["Abe", "Fleet", "Zed"]);
    expect((await everyPage(api, "/parts", "parts")).map((part) => part.name)).toEqual([
      "Abe",
      "Fleet",
      "group_0",
      "unit_0",
      "unit_1",
      "unit_2",
      "Zed",
    ]);
    expect(await everyPage(api, "/projects", "projects")).toContainEqual({ id: api.project });
  });

  it("filters parts", async () => {
    const api = service.api();
    await api.ingest(system({ pump: { label: "Feed Water", states: ["s"] }, valve: { actions: ["a"] } }));
    await api.ingest(toggle("g", "Other"));
    const parts = async (query) => (await api.read("/parts", query)).parts;
    const [root] = await parts({ model: "M" });
    expect(await parts({ q: "water" })).toEqual([
      {
        id: expect.any(String),
        name: "pump",
        label: "Feed Water",
        path: "M.pump",
        model: "M",
        parent_id: root.id,
        has_states: true,
        has_actions: false,
      },
    ]);
    expect([(await parts({ parent_id: root.id })).length, (await parts({ model: "Other" })).length]).toEqual([2, 1]);
  });
});

describe("bad requests", () => {
  const multipart = (type) => ({ "Content-Type": `multipart/form-data${type}` });
  it.each([
    ["nothing", 422, "", {}],
    ["broken JSON", 422, '{"types": ', {}],
    ["broken YAML", 422, "a: [\nb: }", {}],
    ["binary", 422, Buffer.from([0, 1, 2, 255]), {}],
    ["cut gzip", 400, gzipSync(TOGGLE).subarray(0, 30), {}],
    ["text marked as gzip", 400, TOGGLE, { "Content-Encoding": "gzip" }],
    ["an unknown encoding", 415, TOGGLE, { "Content-Encoding": "rot13" }],
    ["multipart without a boundary", 400, "x", multipart("")],
    [
      "cut multipart",
      400,
      '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n{',
      multipart("; boundary=b"),
    ],
    ["multipart without `file`", 400, form(TOGGLE, "other"), {}],
    ["too many bytes", 413, " ".repeat(200_001), {}],
    ["too many once inflated", 413, gzipSync(" ".repeat(5e6)), {}],
    ["too many once decoded", 413, gzipSync(" ".repeat(5e6)), { "Content-Encoding": "gzip" }],
  ])("refuses an upload of %s with %i", async (_, status, body, headers) => {
    const response = await service.api().upload(body, {}, { headers });
    expect([response.status, response.body.status]).toEqual([status, status]);
    if (status === 413) expect(response.body.detail).toContain("200,000 (MAX_UPLOAD_BYTES)");
  });

  it.each([
    ["GET", "/state-view?view_id=M", 400],
    ["GET", "/state-view?project_id=a`b&view_id=M", 400],
    ["GET", "/state-view?project_id=p&project_id=q&view_id=M", 400],
    ["GET", "/state-view?project_id=p&view_id=M&depth=-1", 400],
    ["GET", "/state-view?project_id=nobody&view_id=%E0%A4%A", 404],
    ["GET", "/parts?project_id=p&cursor=nonsense", 400],
    ["GET", "/parts?project_id=p&limit=1e99", 400],
    ["GET", "/models?project_id=nobody", 404],
    ["GET", "/ingest-jobs/%zz?project_id=p", 400],
    ["GET", `/ingest-jobs/${"x".repeat(12_000)}?project_id=p`, 404],
    ["POST", "/ingest-jobs?project_id=p&dryrun=true", 400],
    ["POST", "/ingest-jobs/none/cancel?project_id=p", 404],
    ["PUT", "/models?project_id=p", 405],
    ["GET", "/nowhere", 404],
  ])("answers a malformed %s (%#) with a problem", async (method, path, status) => {
    const response = await fetch(`${service.url}/systems-model${path}`, { method });
    expect(await response.json()).toMatchObject({ status, request_id: response.headers.get("x-request-id") });
  });
});

describe("operating", () => {
  it("logs one line for each request, under its id", async () => {
    await fetch(`${service.url}/healthz?secret=hidden`, { headers: { "X-Request-Id": "trace-1" } });
    const lines = () =>
      service
        .log()
        .split("\n")
        .filter((line) => line.includes("trace-1"))
        .map((line) => JSON.parse(line));
    await expect.poll(lines).toMatchObject([{ request_id: "trace-1", method: "GET", path: "/healthz", status: 200 }]);
    expect(service.log()).not.toContain("hidden");
  });

  it("has metrics whose labels hold no user's text", async () => {
    const api = service.api();
    await api.ingest(toggle("g", "PrivateName"));
    await api.send("DELETE", "/models/PrivateName");
    await api.send("GET", "/PrivateName");
    const text = await (await fetch(`${service.url}/metrics`)).text();
    expect(text).toMatch(/^behavior_jobs_total\{kind="delete",status="succeeded"\} [1-9]/m);
    expect(text).toMatch(/^behavior_records_changed_total\{change="created"\} [1-9]/m);
    expect(text).toContain('behavior_queue_depth{status="queued"} 0');
    expect(text).toContain('route="/systems-model/models/:name"');
    expect(text).not.toMatch(new RegExp(`PrivateName|${api.project}`));
  });

  it("gives real responses that match /openapi.json, for every operation", async () => {
    const document = await (await fetch(`${service.url}/openapi.json`)).json();
    const ajv = new Ajv({ strict: false, validateFormats: false });
    const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method} ${path}`),
    );
    const untried = new Set(operations);
    const api = service.api();
    async function check(method, template, { query = {}, body = undefined, value = "" } = {}) {
      const response = await api.send(method.toUpperCase(), template.replace(/\{\w+\}/, value), query, { body });
      const { content } = document.paths[`/systems-model${template}`][method].responses[response.status];
      const { schema } = content[response.headers.get("content-type").split(";")[0]];
      expect(ajv.validate({ ...schema, components: document.components }, response.body), ajv.errorsText()).toBe(true);
      untried.delete(`${method} /systems-model${template}`);
      return response.body;
    }

    const model = fleet(2);
    model.types["fleet.Unit0"].item_kinds = ["k"];
    model.types["fleet.Unit0"].edges = [connect("out", "in")];
    const { id } = await check("post", "/ingest-jobs", { body: JSON.stringify({ ...model, odd: 1 }) });
    await check("post", "/ingest-jobs", { body: "{" });
    await check("get", "/ingest-jobs/{id}", { value: id, query: { wait: true } });
    await check("post", "/ingest-jobs/{id}/cancel", { value: id });
    for (const path of ["/state-view", "/action-view", "/system-view"]) {
      for (const view_id of ["Fleet", "Nowhere", ""]) await check("get", path, { query: { view_id, depth: 2 } });
      await check("get", path, { query: { view_id: "Fleet", depth: 2, format: "layout" } });
    }
    for (const path of ["/ingest-jobs", "/parts", "/models", "/projects"]) await check("get", path);
    await api.ingest(fleet(1));
    await check("post", "/ingest-jobs", { body: JSON.stringify(model), query: { wait: true, dry_run: true } });
    await check("get", "/action-view", { query: { view_id: "Fleet", compare: 1 } });
    await check("get", "/findings", { query: { view_id: "Fleet", revision: 1 } });
    await check("post", "/replay", {
      query: { view_id: "Fleet.group_0.unit_0" },
      body: '{"steps": [{"event": "ev_0_0"}]}',
    });
    await api.ingest(example("pump-station.yaml"));
    const query = { view_id: "PumpStation" };
    const { steps } = await check("post", "/reach", { query, body: '{"condition": "duty_pump=running"}' });
    for (const path of ["/simulate", "/sequence-view", "/timeline-view"])
      await check("post", path, { query, body: JSON.stringify({ steps }) });
    await check("get", "/scenarios", { query });
    await check("get", "/sequence-view", { query: { ...query, scenario: "none" } });
    await api.ingest(example("burner.yaml"));
    for (const path of ["/sequence-view", "/timeline-view"])
      await check("get", path, { query: { view_id: "Burner", rule: "main_valve_closes" } });
    await api.ingest(example("backup-power.yaml"));
    for (const path of ["/rules", "/state-view", "/action-view"])
      await check("get", path, { query: { view_id: "BackupPower", ...(path !== "/rules" && { depth: 1 }) } });
    await check("get", "/table", { query: { ...query, kind: "matrix" } });
    for (const list of ["revisions", "changes", "diff"])
      await check("get", `/models/{name}/${list}`, { value: "Fleet" });
    await check("delete", "/models/{name}", { value: "Fleet" });
    expect([...untried]).toEqual([]);
  });
});
