import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { makeTable } from "../../src/index.ts";
import { DIALER } from "../support/dialer.ts";
import { useDatabase, useService } from "../support/harness.ts";
import { prepare } from "../support/models.ts";
import { folderWith } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";

const service = useService();
const database = useDatabase();
const SATELLITE = "test/fixtures/satellite.py:Satellite";

let bundle = "";
beforeAll(async () => {
  bundle = (await runCli(["export", SATELLITE])).stdout;
});

it("serves the tables that the library makes", async () => {
  const api = service.api();
  await api.ingest(bundle);
  for (const kind of ["transitions", "matrix", "items", "requirements"]) {
    const table = await api.read("/table", { view_id: "Satellite.computer", kind });
    expect(table).toEqual(makeTable(prepare(bundle).value, kind, { viewId: "Satellite.computer" }));
    expect(table.rows).not.toEqual([]);
  }
  const csv = await api.send("GET", "/table", { view_id: "Satellite", kind: "items", format: "csv" });
  expect([csv.headers.get("content-type"), csv.text]).toEqual([
    "text/csv; charset=utf-8",
    expect.stringMatching(/^Sender,/),
  ]);
  expect((await api.send("GET", "/table", { view_id: "Satellite", kind: "nope" })).status).toBe(400);
});

it("says what a revision does, and stores an edit of code without changing a record", async () => {
  const text = readFileSync("test/fixtures/satellite.py", "utf8");
  const exported = async (edited) =>
    (await runCli(["export", "satellite.py:Satellite"], { cwd: folderWith({ "satellite.py": edited }) })).stdout;
  const api = service.api();
  await api.ingest(bundle);
  expect(await api.ingest(await exported(`# Moved.\n${text}`))).toMatchObject({ revision: 1 });
  expect(await api.ingest(await exported(text.replace("return True", "return False")))).toMatchObject({
    revision: 2,
    changes: { created: 0, updated: 0, deleted: 0 },
  });
  expect((await api.read("/models/Satellite/diff")).changes.map(({ name }) => name)).toEqual(["charged", "steady"]);

  const row = '("SAFE", "power_ok", "STANDBY"),';
  await api.ingest(
    await exported(text.replace(row, `${row} ("AIMING", "power_low", "SAFE", {"effect": "make_safe"}),`)),
  );
  expect(await api.read("/models/Satellite/diff", { from: 1 })).toMatchObject({
    changes: [{ change: "created", name: "AIMING → SAFE on power_low" }],
    verdicts: expect.arrayContaining([expect.objectContaining({ name: "can_observe_again", after: "passed" })]),
  });
  expect((await api.send("GET", "/models/Satellite/diff", { format: "markdown" })).text).toContain("```mermaid");
  expect((await api.send("GET", "/models/Satellite/diff", { from: 9 })).status).toBe(404);
});

it("makes a revision of an edit of only a part's value, and serves its diff and its variables", async () => {
  const api = service.api();
  const edited = DIALER.replace("limit: 2", "limit: 4");
  await api.ingest(DIALER);
  expect(await api.ingest(edited)).toMatchObject({ revision: 2 });
  expect(await api.ingest(edited)).toMatchObject({ revision: 2 });
  expect((await api.read("/models/Dialer/diff")).changes).toMatchObject([
    { change: "updated", kind: "variable", name: "limit", before: { initial: 2 }, after: { initial: 4 } },
  ]);
  for (const format of ["text", "markdown"])
    expect((await api.send("GET", "/models/Dialer/diff", { format })).text).toContain("(initial: 2 → 4)");
  const table = (revision) => api.read("/table", { view_id: "Dialer", kind: "variables", revision });
  expect(await table(1)).toEqual(makeTable(prepare(DIALER).value, "variables"));
  expect((await table(2)).rows[0].slice(1, 4)).toEqual(["limit", "number", "4"]);
});

it("answers each Cypher query of the manual as the manual says", async () => {
  const api = service.api();
  await api.ingest((await runCli(["export", "examples/airlock.py:Airlock"])).stdout);
  const manual = readFileSync("docs/graph-queries.md", "utf8");
  const examples = [...manual.matchAll(/```cypher\n(.*?)```\n\n(.*?\|)\n(?!\|)/gs)];
  expect(examples).toHaveLength(5);
  for (const [, cypher, table] of examples) {
    const [columns, , ...rows] = table.split("\n").map((line) => line.slice(2, -2).split(" | "));
    const answer = await database.run(cypher.replaceAll("_demo`", `_${api.project}\``));
    expect(
      answer.map((row) => columns.map((column) => [row[column]].flat().join(", "))),
      cypher,
    ).toEqual(rows);
  }
});
