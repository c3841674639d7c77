import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../test/support/chromium.ts";
import { MAIN, PYTHON, ROOT } from "../test/support/paths.ts";
import { cleanEnvironment, client } from "../test/support/service.ts";
import { time } from "./measure.ts";

const SATELLITE = readFileSync(join(ROOT, "test/fixtures/satellite.py"), "utf8");
const TARGET = "satellite.py:Satellite";
const env = cleanEnvironment({ PYTHON });

/** By their titles, the arguments and a text that the answer must have. */
export const COMMAND_ROWS = {
  check: [["check", TARGET], "rule-broken"],
  "diff --base": [["diff", TARGET, "--base", "HEAD"], "warm_0"],
  table: [["table", "requirements", TARGET], "shed_load"],
  tests: [["tests", TARGET, "--format", "pytest"], "def test_run_1"],
  report: [["report", TARGET], "</svg>"],
};

export const SAVE_ROWS = {
  route: "`ingest --watch`: from a save to the new SVG",
  page: "the same, until the page shows it",
};

/** Gives `work` a folder with the satellite, and a function that saves it with one event renamed. */
async function withSatellite(work) {
  const cwd = mkdtempSync(join(tmpdir(), "behavior-bench-"));
  const save = (event) => writeFileSync(join(cwd, "satellite.py"), SATELLITE.replace('"warm"', `"${event}"`));
  try {
    save("warm");
    await work(cwd, save);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Times whole commands, and what Node and Python take by themselves. */
export function timeCommands(rounds, record) {
  return withSatellite(async (cwd, save) => {
    const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"];
    for (const args of [["init"], ["add", "."], ["commit", "--message", "First"]])
      execFileSync("git", [...author, ...args], { cwd, stdio: "ignore" });
    save("warm_0");
    const run = (program, args, expected) =>
      time(() => {
        const { stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
        if (!stdout.includes(expected)) throw new Error(`${args.join(" ")} did not print ${expected}: ${stderr}`);
      });
    for (let round = 0; round < rounds; round++) {
      record("node", await run(process.execPath, ["--print", "1"], "1"));
      record("start", await run(process.execPath, [MAIN, "--help"], "Usage"));
      record("import", await run(PYTHON, ["-B", "-c", "import satellite; print(1)"], "1"));
      for (const [title, [args, expected]] of Object.entries(COMMAND_ROWS))
        record(title, await run(process.execPath, [MAIN, ...args], expected));
    }
  });
}

const WARM_UPS = 2;
/** The service holds each of the page's requests for news for a second, so the saves are spread over a second. */
const SPREAD_MS = 1000;

/** Times the way from a saved Python file to its picture. */
export function timeSaves(service, rounds, record) {
  return withSatellite(async (cwd, save) => {
    const api = client(service.url);
    const part = "Satellite.heater";
    const args = [MAIN, "ingest", TARGET, "--watch", "--project", api.project, "--url", service.url];
    const browser = await launchChromium();
    const watcher = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
    const exited = once(watcher, "close");
    const lines = createInterface({ input: watcher.stderr })[Symbol.asyncIterator]();
    async function uploaded() {
      for (let line = ""; !line.startsWith("Watching"); ) {
        line = (await lines.next()).value ?? "error: The watcher has ended.";
        if (line.startsWith("error")) throw new Error(line);
      }
    }
    async function timeEach(title, shown) {
      for (let round = -WARM_UPS; round < rounds; round++) {
        const event = `warm_${Math.round(performance.now())}`;
        await sleep((SPREAD_MS * (round + WARM_UPS)) / (rounds + WARM_UPS));
        save(event);
        const ms = await time(() => shown(event));
        if (round >= 0) record(title, ms);
      }
    }

    try {
      await uploaded();
      await timeEach(SAVE_ROWS.route, async (event) => {
        await uploaded();
        const { text } = await api.send("GET", "/state-view", { view_id: part, format: "svg" });
        if (!text.includes(event)) throw new Error(`The picture lacks ${event}.`);
      });
      const page = await browser.newPage();
      await page.goto(`${service.url}/?project=${api.project}&part=${(await api.stateView(part)).part.id}&view=state`);
      const isDrawn = (event) =>
        [...document.querySelectorAll("svg text")].some((each) => each.textContent.includes(event));
      await timeEach(SAVE_ROWS.page, (event) => Promise.all([uploaded(), page.waitForFunction(isDrawn, event)]));
    } finally {
      watcher.kill();
      await Promise.all([exited, browser.close()]);
    }
  });
}
