import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { Neo4jError } from "neo4j-driver";
import { pino } from "pino";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { explainFailure } from "../../src/ingest/explain-failure.ts";
import { prepareDatabase } from "../../src/service/prepare-database.ts";
import { Database } from "../../src/store/database.ts";
import { Unavailable } from "../../src/store/neo4j-errors.ts";
import { SharedBookmarks } from "../../src/store/shared-bookmarks.ts";
import { connection, serviceForTest, useDatabase } from "../support/harness.ts";
import { toggle } from "../support/models.ts";
import { startProxy } from "../support/proxy.ts";
import { newProjectId, settingsFor } from "../support/service.ts";

const database = useDatabase();
const log = pino({ enabled: false });

function databaseForTest(changes) {
  const opened = new Database({ ...connection, ...changes });
  onTestFinished(() => opened.close());
  return opened;
}

const failureToStart = (changes) => prepareDatabase(databaseForTest(changes), log).catch((thrown) => thrown.message);

describe("behind TLS", () => {
  const folder = mkdtempSync(join(tmpdir(), "behavior-tls-"));
  const key = join(folder, "key.pem");
  const certificate = join(folder, "certificate.pem");
  let server: ReturnType<typeof createTlsServer>;
  const uri = (scheme) => `${scheme}://127.0.0.1:${server.address().port}`;

  beforeAll(async () => {
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "pipe" });
    const { hostname, port } = new URL(connection.uri);
    server = createTlsServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (near) => {
      const far = connect({ host: hostname, port: Number(port) });
      near.on("error", () => far.destroy()).pipe(far);
      far.on("error", () => near.destroy()).pipe(near);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
  });
  afterAll(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });

  it.each(["bolt+s", "neo4j+s"])("does not wait for a server whose certificate %s refuses", async (scheme) => {
    expect(await failureToStart({ uri: uri(scheme) })).toMatch(/TLS certificate.*NODE_EXTRA_CA_CERTS.*SELF_SIGNED/s);
  });

  it("connects in both of the ways that the refusal names", async () => {
    expect(await databaseForTest({ uri: uri("bolt+ssc") }).answers()).toBe(true);
    const service = await serviceForTest({ NEO4J_URI: uri("bolt+s"), NODE_EXTRA_CA_CERTS: certificate });
    expect((await service.api().ingest(toggle())).revision).toBe(1);
  });
});

it("does not wait for an HTTP port", async () => {
  const server = createHttpServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  expect(await failureToStart({ uri: `bolt://127.0.0.1:${server.address().port}` })).toContain("Bolt port");
});

it("says that a new user's password has to be changed", async () => {
  const system = databaseForTest({ database: "system" });
  const user = { username: newProjectId(), password: newProjectId() };
  await system.run("CREATE USER $username SET PASSWORD $password CHANGE REQUIRED", user);
  onTestFinished(() => system.run("DROP USER $username", user));
  expect(await failureToStart(user)).toContain("password changed first");
});

// Community has no privileges to withhold and cannot change a database's access, so these errors are written down.
it.each([
  ["Neo.ClientError.Security.Forbidden", "NAME MANAGEMENT"],
  ["Neo.ClientError.General.WriteOnReadOnlyAccessDatabase", "read-only"],
])("fails a job at once on %s, and does not blame the heap", async (code, advice) => {
  const refusal = new Neo4jError("Not allowed.", code, "42NFF", "");
  for (const thrown of [refusal, new Unavailable("A read was refused.", { cause: refusal })]) {
    expect(await explainFailure(thrown, { job: { id: "none" } }, database, log)).toMatchObject({
      cause: "failure",
      error: { code: "write-refused", message: expect.stringMatching(`Not allowed.*${advice}`) },
    });
  }
});

describe("over neo4j://", () => {
  async function routedProxy() {
    const proxy = await startProxy(connection);
    onTestFinished(proxy.close);
    return { proxy, uri: proxy.connection.uri.replace("bolt", "neo4j") };
  }

  it("reads with the bookmark of what another thread's driver has committed", async () => {
    const { proxy, uri } = await routedProxy();
    const writer = databaseForTest({ uri });
    const reader = databaseForTest({ uri });
    await writer.transact((run) => run("CREATE (n:BehaviorScratch) DELETE n"));
    expect(proxy.count("bookmarks")).toBe(0);
    await reader.run("RETURN 'after the commit'");
    expect(proxy.count("after the commit", "bookmarks")).toBe(1);
  });

  it("drops a bookmark that the server does not know", async () => {
    const { proxy, uri } = await routedProxy();
    const reader = databaseForTest({ uri });
    await reader.run("RETURN 1");
    const other = new SharedBookmarks(`${uri} ${connection.database}`);
    onTestFinished(() => other.close());
    for (const read of [reader.run, (text) => reader.transact((run) => run(text))]) {
      await other.updateBookmarks([], ["FB:unknown"]);
      expect(await read("RETURN 1 AS one")).toEqual([{ one: 1 }]);
    }
    expect(proxy.count("FB:unknown")).toBe(2);
  });

  it("names the language in every statement of a service", async () => {
    const { proxy, uri } = await routedProxy();
    const api = (await serviceForTest(settingsFor({ ...connection, uri }))).api();
    await api.ingest(toggle());
    await api.stateView("M");
    expect(proxy.count("MATCH")).toBeGreaterThan(10);
    expect(proxy.count("MATCH", "CYPHER 5 ")).toBe(proxy.count("MATCH"));
  });
});
