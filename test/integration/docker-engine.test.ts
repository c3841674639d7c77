import { expect, it, onTestFinished } from "vitest";
import { connection } from "../support/harness.ts";
import { toggle } from "../support/models.ts";
import { client, startService } from "../support/service.ts";
import { standInCommands } from "../support/stand-in-commands.ts";

it("makes its container again only when that has ended, and not on Ctrl-C", async () => {
  const docker = standInCommands({ neo4j: connection });
  const service = await startService(docker.env, { ownsGroup: true });
  onTestFinished(() => service.stop("SIGKILL"));
  const count = (command) => () => docker.calls(command).length;
  const [run] = docker.calls("run");
  expect(run.args.join(" ")).toMatch(/--publish 127\.0\.0\.1:\d+:7687 --volume \S+\/neo4j\/data:\/data/);
  expect(run.args.join(" ")).not.toContain(connection.password);

  await expect.poll(count("wait")).toBe(1);
  process.kill(docker.calls("wait")[0].pid);
  await expect.poll(count("wait")).toBe(2);
  expect(count("run")()).toBe(1);

  docker.crash();
  await expect.poll(count("wait")).toBe(3);
  await expect.poll(async () => (await fetch(`${service.url}/readyz`)).status).toBe(200);
  expect((await client(service.url).ingest(toggle())).revision).toBe(1);

  // A terminal signals the whole process group.
  process.kill(-service.pid, "SIGINT");
  expect(await service.exited).toBe(0);
  expect([count("run")(), count("inspect")(), docker.isRunning()]).toEqual([2, 1, false]);
});
