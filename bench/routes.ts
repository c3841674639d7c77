import { TABLE_KINDS } from "../src/review/formats.ts";
import { client } from "../test/support/service.ts";
import { DIMENSIONS } from "./dimensions.ts";

/** The service may refuse what is past one of its limits, as long as it does so quickly. */
const REFUSALS = ["picture-too-large", "query-too-large"];

/** Every route on a model of this size, by name, in the order in which they must be called. */
export function routesOn(service, dimension, size) {
  const [bundle, input, condition] = DIMENSIONS[dimension](size);
  const { name } = bundle.root;
  const api = client(service.url);
  const run = { steps: Array(20).fill(input) };
  const ask =
    (path, query = {}, body = undefined) =>
    async () => {
      const init = body && { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
      const answer = await api.send(body ? "POST" : "GET", path, query, init);
      if (answer.status !== 200 && !REFUSALS.includes(answer.body?.code)) throw new Error(`${path}: ${answer.text}`);
    };
  const root = { view_id: name };
  const views = ["state", "action", "system"].flatMap((kind) =>
    ["json", "svg"].map((format) => [`${kind} view as ${format}`, ask(`/${kind}-view`, { ...root, depth: 1, format })]),
  );
  return {
    upload: () => api.ingest(bundle),
    edit: () => api.ingest(DIMENSIONS[dimension](size + 1)[0]),
    ...Object.fromEntries(views),
    "compared view": ask("/state-view", { ...root, depth: 1, compare: 1 }),
    "folded picture": ask("/state-view", { ...root, depth: 1, format: "svg", fold: "auto" }),
    "view as SysML": ask("/state-view", { ...root, format: "sysml" }),
    parts: ask("/parts"),
    findings: ask("/findings", root),
    rules: ask("/rules", root),
    scenarios: ask("/scenarios", root),
    simulate: ask("/simulate", root, { ...run, outlook: {} }),
    replay: ask("/replay", { view_id: [name, input.part ?? []].flat().join(".") }, { steps: [{ event: input.event }] }),
    reach: ask("/reach", root, { condition }),
    sequence: ask("/sequence-view", { ...root, format: "svg" }, run),
    timeline: ask("/timeline-view", { ...root, format: "svg" }, run),
    ...Object.fromEntries(TABLE_KINDS.map((kind) => [`table ${kind}`, ask("/table", { ...root, kind })])),
    changes: ask(`/models/${name}/changes`),
    diff: ask(`/models/${name}/diff`),
    delete: () => api.send("DELETE", `/models/${name}`, { wait: true }),
  };
}
