// What a recording asks. Each route and command that the manual shows is here, and each of its formats.

import { SITE_RUN } from "./models.ts";

const PUMP_RUN = {
  from: { duty_pump: "running" },
  steps: [
    { part: "duty_pump", event: "overload" },
    { part: "tank", send: "level_low", port: "level", guards: { duty_pump: { is_duty: false } } },
  ],
  outlook: {},
};
const events = (...names) => ({ steps: names.map((event) => ({ event })) });

const get = (path, view_id?, query = {}) => ({ path, query: view_id ? { view_id, ...query } : query });
const post = (path, view_id, body) => ({ path, query: { view_id }, body });
const inFormats = (formats, path, view_id?, query = {}) =>
  formats.map((format) => get(path, view_id, { ...query, format }));

const MACHINES = ["Elevator", "Helpdesk", "Turnstile", "Login", "Player", "Latch", "Oven", "Hoist"];

export const REQUESTS = [
  ...["/projects", "/models", "/parts", "/ingest-jobs"].map((path) => get(path)),
  get("/parts", undefined, { model: "PumpStation", q: "pump", revision: 1 }),
  ...[...MACHINES, "Release", "Crane", "Airlock", "Site", "PumpStation"].flatMap((name) => [
    get("/state-view", name, { depth: 9, revision: 1 }),
    get("/findings", name, { revision: 1 }),
  ]),
  ...["PumpStation", "Release", "Helpdesk", "Crane"].map((name) => get("/action-view", name)),
  get("/action-view", "PumpStation.duty_pump", { hide: "effect_only", revision: 2 }),
  get("/state-view", "PumpStation.duty_pump", { compare: 2 }),
  get("/system-view", "Airlock"),
  get("/findings", "Site"),
  ...inFormats(["svg", "layout", "dot", "mermaid", "scxml", "xstate", "sysml"], "/state-view", "Site.gate"),
  ...inFormats(["svg", "mermaid"], "/action-view", "PumpStation.tank"),
  ...inFormats(["svg", "mermaid"], "/system-view", "Site"),

  get("/models/PumpStation/revisions"),
  get("/models/PumpStation/changes", undefined, { from: 1, to: 3, combine: true, total: true }),
  ...inFormats(["json", "text", "markdown"], "/models/Site/diff"),
  ...["transitions", "matrix", "items", "requirements"].map((kind) => get("/table", "Site", { kind })),
  ...inFormats(["csv", "markdown"], "/table", "Site", { kind: "transitions", revision: 1 }),
  get("/table", "Crane", { kind: "requirements" }),

  post("/replay", "PumpStation.duty_pump", {
    from: "idle",
    steps: [{ event: "level_low", guards: { is_duty: false } }, { event: "tripped" }],
  }),
  post("/replay", "Crane.hoist", events("lift", "stop")),
  post("/replay", "Oven", events("start", "hot", "open", "shut")),
  post("/replay", "Login", events("wrong", "right")),
  post("/replay", "Latch", events("push", "pull")),
  post("/replay", "Player", events("insert", "eject")),
  post("/simulate", "PumpStation", PUMP_RUN),
  post("/simulate", "Crane", { steps: [{ part: "hoist", event: "lift" }] }),
  post("/reach", "Airlock", { condition: "inner=open and outer=open" }),
  post("/reach", "Site", { condition: "gate=open and lamp=dark" }),
  post("/reach", "Crane", { condition: "hoist=lifting and brake=on" }),
  post("/reach", "Login", { condition: "barred" }),
  post("/reach", "Helpdesk", { condition: "answered" }),
  ...["Airlock", "Site", "Crane"].map((name) => get("/scenarios", name)),
  ...inFormats(["json", "svg", "mermaid"], "/sequence-view", "Site", { scenario: "entry" }),
  post("/sequence-view", "Site", SITE_RUN),
];

/** Requests that are refused. Of their answers only the status and the code are kept. */
export const REFUSED = [
  get("/state-view", "Site.gait"),
  get("/state-view", "Site", { revision: 9 }),
  get("/models/Deleted/revisions"),
  get("/table", "Site", { kind: "colours" }),
  post("/reach", "Site", { condition: "gate=ajar" }),
  post("/simulate", "Site", { steps: [{ part: "gate", event: "badge", guards: { gate: { vaild: false } } }] }),
];

/** Those that need no service. No word holds a space. */
export const COMMANDS = [
  ...["text", "json", "sarif", "junit"].map((format) => `check site.yaml --format ${format}`),
  "check site.yaml --waivers site-waivers.yaml --strict",
  ...["airlock.py:Airlock", "crane.json", "turnstile.scxml", "latch.mjs:latch"].map(
    (target) => `check ${target} --format json`,
  ),
  "export site.yaml",
  ...["scxml", "xstate", "mermaid", "sysml"].map((format) => `export oven.yaml --format ${format}`),
  ...["text", "json"].map((format) => `diff site.yaml site-mended.yaml --format ${format}`),
  "table matrix site.yaml Site.gate",
  "report site.yaml",
  ...["json", "text"].map((format) => `tests site.yaml --format ${format}`),
  ...["text", "json"].map((format) => `simulate site.yaml site-steps.json --format ${format}`),
  "reach site.yaml lamp=lit --format json",
  "reach site.yaml gate=ajar",
  "draw state site.yaml Site.gate --format dot",
  "draw sequence site.yaml --rule dark_when_shut --format mermaid",
];

/** Those that call the service, less their `--project` and `--url`. */
export const SERVICE_COMMANDS = [
  "view state Site.gate --revision 1 --format mermaid",
  "view sequence Site --scenario entry",
  "view state Site.gait",
];
