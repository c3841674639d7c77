// Stands in for the `docker` command. Its state is in the folder STAND_IN_DOCKER: `setup.json` says how to answer, and
// `calls` gets a line for each call. Its container is a relay from the published port to a real Neo4j.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const folder = process.env.STAND_IN_DOCKER;
const setup = JSON.parse(readFileSync(join(folder, "setup.json"), "utf8"));
const running = join(folder, "running");
const args = process.argv.slice(2);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => args.includes(name)));
appendFileSync(join(folder, "calls"), `${JSON.stringify({ args, env, pid: process.pid })}\n`);

async function untilStopped() {
  while (existsSync(running)) await sleep(50);
}

const commands = {
  info: () => console.log(JSON.stringify(setup.info)),
  context: () => console.log(setup.endpoint),
  inspect: () => console.log(existsSync(running) ? "true" : "false"),
  wait: untilStopped,
  stop: () => rmSync(running, { force: true }),
  run() {
    if (!setup.neo4j) {
      console.error("docker: Error response from daemon: mounts denied");
      process.exit(125);
    }
    writeFileSync(running, "");
    const port = args[args.indexOf("--publish") + 1].split(":")[1];
    spawn(process.execPath, [process.argv[1], "relay", port], { detached: true, stdio: "ignore" }).unref();
  },
  async relay() {
    createServer((near) => {
      const far = connect(setup.neo4j);
      near.on("error", () => far.destroy()).pipe(far);
      far.on("error", () => near.destroy()).pipe(near);
    }).listen(Number(args[1]), "127.0.0.1");
    await untilStopped();
    process.exit();
  },
};
await commands[args[0]]?.();
