import { expect, it } from "vitest";
import { useService } from "../support/harness.ts";
import { example, sample, transitionsIn } from "../support/models.ts";
import { runCli, spawnCli } from "../support/service.ts";

const service = useService();

it.each([
  ["turnstile.scxml", "Turnstile"],
  ["media-player.json", "Player"],
])("takes %s, and gives it back in each format so that it runs the same", async (file, name) => {
  const api = service.api();
  expect(await api.ingest(example(file))).toMatchObject({
    model: name,
    warnings: [],
    findings: { error: 0, warning: 0 },
  });
  const events = [
    "coin",
    "push",
    "fault",
    "repair.done",
    "insert",
    "xstate.done.actor.disc",
    "play",
    "track.ended",
    "eject",
  ];
  async function run(client, format?) {
    const spelled = (event) => (format === "scxml" ? event.replace("xstate.done.actor", "done.invoke") : event);
    const body = JSON.stringify({ steps: events.map((event) => ({ event: spelled(event) })) });
    const { steps } = (await client.send("POST", "/replay", { view_id: name }, { body })).body;
    return steps.map(({ to }) => to.filter((state) => state !== name));
  }
  for (const [format, type] of [
    ["scxml", "application/scxml+xml"],
    ["xstate", "application/json"],
    ["mermaid", "text/plain"],
  ]) {
    const { text, headers } = await api.send("GET", "/state-view", { view_id: name, format });
    expect(headers.get("content-type")).toBe(`${type}; charset=utf-8`);
    expect((await runCli(["export", `examples/${file}`, "--format", format])).stdout).toBe(text);
    const again = service.api();
    await again.ingest(text, { input_format: format });
    expect(await run(again, format), format).toEqual(await run(api));
  }
});

it("writes one part or several, an earlier revision, and SysML from either view", async () => {
  const api = service.api();
  await api.ingest(example("pump-station.yaml"));
  await api.ingest(example("pump-station.yaml").replaceAll("faulted", "broken"));
  const get = (view_id, query, route = "/state-view") => api.send("GET", route, { view_id, ...query });
  expect((await get("PumpStation.duty_pump", { format: "scxml", revision: 1 })).text).toContain('<state id="faulted"');
  expect(
    Object.keys((await get("PumpStation", { format: "xstate", depth: 1 })).body.states.PumpStation.states),
  ).toEqual(["duty_pump", "standby_pump"]);
  expect((await get("PumpStation", { format: "xstate" })).body).toMatchObject({
    status: 404,
    detail: expect.stringContaining("`depth`"),
  });
  expect((await get("PumpStation.duty_pump", { format: "scxml", compare: 1 })).status).toBe(400);
  const module = await get("PumpStation.duty_pump", { format: "xstate-js" });
  expect(module.headers.get("content-type")).toBe("text/plain; charset=utf-8");
  expect(module.text).toContain("export const machine = setup(");
  const { text } = await get("PumpStation", { format: "sysml" });
  expect(text).toContain("part def Pump");
  expect((await get("PumpStation", { format: "sysml" }, "/action-view")).text).toBe(text);
});

it("takes a Markdown file with a bad block only when asked to, while check and draw go on", async () => {
  const api = service.api();
  const text = sample("markdown-one-bad-block.md");
  expect((await api.upload(text, { name: "Mill" })).body).toMatchObject({
    status: 422,
    errors: [{ line: 16, column: 9 }],
  });
  const job = await api.ingest(text, { name: "Mill", skip_bad_blocks: true });
  expect(job.warnings).toMatchObject([{ code: "skipped-block", line: 16 }]);
  expect(transitionsIn(await api.stateView("Mill", { depth: 1 }))).toHaveLength(4);

  const file = "test/fixtures/cases/markdown-one-bad-block.md";
  const reported = expect.stringContaining("markdown-one-bad-block.md:16:9: error:");
  // A new process has loaded neither the parser of Markdown nor that of Mermaid.
  expect(await spawnCli(["check", file])).toMatchObject({
    code: 1,
    stderr: reported,
    stdout: expect.stringContaining("1 error"),
  });
  const drawn = await runCli(["draw", "state", file, "--format", "json"]);
  expect([drawn.code, drawn.stderr, JSON.parse(drawn.stdout).states.length]).toEqual([0, reported, 4]);
});
