import { get } from "node:http";
import { describe, expect, it } from "vitest";
import { connection, useService } from "../support/harness.ts";
import { toggle } from "../support/models.ts";
import { newProjectId, runCli } from "../support/service.ts";

describe("with tokens", () => {
  const mine = newProjectId();
  const theirs = newProjectId();
  const service = useService({
    LOG_LEVEL: "debug",
    API_TOKENS: `s3cret-all:write:*, s3cret:read:read:${mine},s3cret-mine:write:${mine}`,
  });
  const as = (token, project = mine) => service.api(project, token ? { Authorization: `Bearer ${token}` } : {});

  it("checks every route of the API", async () => {
    const { paths } = await (await fetch(`${service.url}/openapi.json`)).json();
    for (const [template, methods] of Object.entries(paths)) {
      const path = template.replace("/systems-model", "").replace(/\{\w+\}/, "x");
      for (const method of Object.keys(methods)) {
        const isRead =
          method === "get" || ["/replay", "/simulate", "/reach", "/sequence-view", "/timeline-view"].includes(path);
        const required = { "get /sequence-view": { scenario: "s" }, "get /table": { kind: "items" } };
        const query = isRead ? { view_id: "M", ...required[`${method} ${path}`] } : {};
        const statusAs = async (...who) => (await as(...who).send(method.toUpperCase(), path, query)).status;
        expect([await statusAs(), await statusAs("wrong")], template).toEqual([401, 401]);
        if (path !== "/projects") expect(await statusAs("s3cret-mine", theirs), template).toBe(403);
        if (!isRead) expect(await statusAs("s3cret:read"), template).toBe(403);
      }
    }
  });

  it("shows a token its own project and nothing of another, not even by a job's id", async () => {
    await as("s3cret-mine").ingest(toggle());
    const { id } = await as("s3cret-all", theirs).ingest(toggle());
    expect((await as("s3cret:read").stateView("M")).states).toHaveLength(2);
    expect((await as("s3cret:read").read("/projects")).projects).toEqual([{ id: mine }]);
    expect((await as("s3cret-mine").send("GET", `/ingest-jobs/${id}`)).status).toBe(404);
    expect((await as("s3cret-mine").send("POST", `/ingest-jobs/${id}/cancel`)).status).toBe(404);
  });

  it("takes the command line's token from the environment", async () => {
    const args = ["ingest", "examples/pump-station.yaml", "--project", mine, "--url", service.url];
    expect(await runCli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("API_TOKEN") });
    expect(await runCli(args, { env: { API_TOKEN: "s3cret-mine" } })).toMatchObject({ code: 0 });
  });

  it("logs no token and no password", async () => {
    await as("s3cret-unknown").send(
      "GET",
      "/models",
      { access_token: "s3cret-all" },
      { headers: { "X-Request-Id": "last" } },
    );
    await expect.poll(service.log).toContain('"last"');
    expect(service.log()).not.toContain("s3cret");
    expect(service.log()).not.toContain(connection.password);
  });
});

describe("without tokens", () => {
  const service = useService({ CORS_ORIGINS: "https://app.example/", ALLOWED_HOSTS: "projector.example" });
  // Not `fetch`, which will not send a Host of the caller's choosing.
  const statusWith = (headers) =>
    new Promise((resolve) =>
      get(`${service.url}/systems-model/projects`, { headers }, (response) => resolve(response.resume().statusCode)),
    );

  it.each([
    [403, { Origin: "https://other.example" }],
    [403, { Origin: "null" }],
    [403, { Origin: "http://127.0.0.1:1" }],
    [403, { "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script" }],
    [403, { Host: "rebound.example", Origin: "http://rebound.example" }],
    [200, { "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document" }],
    [200, { Host: "localhost:3000", Origin: "http://localhost:3000" }],
    [200, { Host: "projector.example" }],
    [200, { Origin: "https://app.example" }],
  ])("answers %i to %o", async (status, headers) => {
    expect(await statusWith(headers)).toBe(status);
  });

  it("lets no other site upload or delete, and lets the listed frontend in", async () => {
    const api = service.api();
    await api.ingest(toggle());
    const other = service.api(api.project, { Origin: "https://other.example" });
    expect([(await other.upload(toggle("new"))).status, (await other.send("DELETE", "/models/M")).status]).toEqual([
      403, 403,
    ]);

    const frontend = service.api(api.project, {
      Origin: "https://app.example",
      "Access-Control-Request-Method": "DELETE",
    });
    const { status, headers } = await frontend.send("OPTIONS", "/models/M");
    expect([status, headers.get("access-control-allow-origin")]).toEqual([204, "https://app.example"]);
    expect((await frontend.stateView("M")).revision).toBe(1);
  });
});
