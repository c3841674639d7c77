import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import { load } from "js-yaml";
import { expect, it, onTestFinished } from "vitest";
import { commandsIn } from "../support/github-runner.ts";
import { MAIN, PYTHON, ROOT } from "../support/paths.ts";
import { folderWith, source } from "../support/python-models.ts";
import { edit, repositoryWith } from "../support/repository.ts";

const FILE = join(ROOT, "examples/ci/review.yml");
const WORKFLOW = load(readFileSync(FILE, "utf8")) as { env; jobs };
const PATH = [join(ROOT, ".venv/tools/bin"), process.env.PATH].join(delimiter);
const AIRLOCK = readFileSync(join(ROOT, "examples/airlock.py"), "utf8");
const BOT = { login: "github-actions[bot]" };

it("passes actionlint", () => {
  const { error, status, stdout } = spawnSync("actionlint", [FILE], { env: { PATH }, encoding: "utf8" });
  expect(error, "This needs actionlint, which .ci/run installs.").toBeUndefined();
  expect([stdout, status]).toEqual(["", 0]);
});

/** The comments of pull request 7, served to the real `gh` on a socket, one comment a page. */
async function commentServer(comments) {
  const folder = folderWith({});
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const route = `${request.method} ${pathname.replace("/repos/team/models/issues/", "")}`;
    const edited = comments.find(({ id }) => route === `PATCH comments/${id}`);
    const page = Number(searchParams.get("page") ?? 1);
    if (route === "POST 7/comments") comments.push({ id: comments.length + 1, user: BOT, ...(await json(request)) });
    else if (edited) Object.assign(edited, await json(request));
    else if (route !== "GET 7/comments") response.statusCode = 404;
    else if (page < comments.length)
      response.setHeader("link", `<http://${request.headers.host}${pathname}?page=${page + 1}>; rel="next"`);
    response.setHeader("content-type", "application/json").end(JSON.stringify(comments.slice(page - 1, page)));
  });
  await once(server.listen(join(folder, "socket")), "listening");
  onTestFinished(() => void server.close());
  writeFileSync(join(folder, "config.yml"), `version: "1"\nhttp_unix_socket: ${join(folder, "socket")}\n`);
  return { GH_CONFIG_DIR: folder, GH_HOST: "github.localhost", GH_NO_UPDATE_NOTIFIER: "1" };
}

/** Runs the job's commands as the runner does. Its actions and its installation count as done. */
async function runJob(cwd, event, env = {}) {
  const temp = folderWith({ summary: "" });
  const steps = {};
  const github = { event_name: event.number ? "pull_request" : "push", repository: "team/models", token: "t", event };
  // The workflow's expressions are JavaScript too, except that a missing property has none of its own.
  const evaluate = (expression) =>
    new Function(
      "github",
      "steps",
      "vars",
      "cancelled",
      `return ${expression.replace(/\$\{\{|\}\}/g, "").replaceAll(".", "?.")}`,
    )(github, steps, {}, () => false);
  const job = { failed: [], actions: [], log: "", read: (name) => readFileSync(join(temp, name), "utf8") };
  for (const { id = "", name, uses, run, if: condition = "true", env: own = {} } of WORKFLOW.jobs.review.steps) {
    const runs = (job.failed.length === 0 || condition.includes("cancelled()")) && evaluate(condition);
    steps[id] = { outcome: runs ? "success" : "skipped" };
    if (runs && uses) job.actions.push(uses);
    if (!runs || uses || id === "install") continue;
    const variables = {
      ...{ PATH, PYTHON, HOME: temp, npm_config_offline: "true", npm_config_update_notifier: "false" },
      ...{ RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: join(temp, "summary"), GITHUB_REPOSITORY: github.repository },
      ...WORKFLOW.env,
      ...Object.fromEntries(Object.entries(own).map(([key, value]) => [key, evaluate(value)])),
      ...env,
    };
    const failure = await new Promise((resolve) =>
      execFile("bash", ["-e", "-c", run], { cwd, env: variables }, (error, stdout, stderr) => {
        job.log += stdout + stderr;
        resolve(error);
      }),
    );
    if (failure) job.failed.push(name);
    if (failure) steps[id].outcome = "failure";
  }
  return job;
}

/** `push` adds a commit to the pull request, and gives its merge as actions/checkout leaves it. */
function pullRequest(base) {
  const { folder, git, commit } = repositoryWith({ "package.json": "{}", "models/airlock.py": base });
  git("branch", "change");
  return (text) => {
    git("switch", "change");
    commit({ "models/airlock.py": text });
    git("switch", "--detach", "main");
    git("merge", "--no-ff", "--no-edit", "change");
    const clone = folderWith({});
    git("clone", "--depth=2", `file://${folder}`, clone);
    edit(clone, { "node_modules/.bin/behavior-projector": { link: MAIN } });
    return clone;
  };
}

const from = (repository, isPrivate) => ({
  number: 7,
  pull_request: { head: { repo: { full_name: repository } } },
  repository: { private: isPrivate },
});

it("keeps one comment up to date, also when a push breaks the model", async () => {
  const others = [
    { id: 1, user: BOT, body: "Another workflow's." },
    { id: 2, user: { login: "ada" }, body: "<!-- behavior-projector models/airlock.py:Airlock --> Quoted." },
  ];
  const comments = structuredClone(others);
  const gh = await commentServer(comments);
  const push = pullRequest(AIRLOCK);

  const first = await runJob(push(AIRLOCK.replace("one_door_at_a_time", "one_door")), from("team/models", true), gh);
  expect(first.failed, first.log).toEqual(["Mark the findings, and fail on errors"]);
  expect(comments).toEqual([...others, { id: 3, user: BOT, body: expect.stringContaining(first.read("summary")) }]);
  expect(first.read("summary")).toMatch(/^## Airlock: 2 changes in 1 part/);
  expect(commandsIn(first.log)[0]).toMatchObject({ name: "error", file: "models/airlock.py", title: "rule-broken" });
  expect(first.actions.join()).not.toContain("upload-sarif");

  const second = await runJob(push("import missing\n"), from("team/models", false), gh);
  expect(comments).toEqual([
    ...others,
    { id: 3, user: BOT, body: expect.stringContaining("the model cannot be read") },
  ]);
  expect(second.actions.at(-1)).toBe("github/codeql-action/upload-sarif@v4");
  expect(JSON.parse(second.read("model.sarif")).runs[0].results).toMatchObject([{ ruleId: "unreadable-model" }]);
});

it("passes for a fork that mends a broken model, with a summary and no comment, and after the merge", async () => {
  const comments = [];
  const gh = await commentServer(comments);
  const checkout = pullRequest("import missing\n")(
    source('model.state("shut", initial=True)').replaceAll("Root", "Airlock"),
  );
  const job = await runJob(checkout, from("stranger/models", true), gh);
  expect([job.failed, comments], job.log).toEqual([[], []]);
  expect(job.read("summary")).toMatch(/cannot be read at "HEAD\^1".*state shut/s);

  const merged = await runJob(checkout, { repository: { private: false } }, gh);
  expect([merged.failed, comments, merged.actions.at(-1)]).toEqual([[], [], "github/codeql-action/upload-sarif@v4"]);
});
