import { showHint, showPicture } from "./canvas.ts";
import { call, type Model, type Part, read, readAll } from "./client.ts";
import { byId, fill, make } from "./dom.ts";
import { type Changes, type Findings, showChanges, showFindings } from "./panels.ts";
import { addressOf, go, here } from "./place.ts";

interface Revision {
  revision: number;
  created_at: string;
}

const ALL_LEVELS = 1000;
const MOST_LISTED = 200;
const EXTENSIONS: Record<string, string> = { svg: "svg", mermaid: "mmd", dot: "dot" };

/** Shows a part's picture, findings and changes. `isStale` says that the user has moved on meanwhile. */
export async function showPart(
  part: Part,
  model: Model,
  parts: readonly Part[],
  isStale: () => boolean,
): Promise<void> {
  const { project: project_id, revision, compare, focus } = here();
  const hasStatesBelow = parts.some(
    (other) => other.has_states && other.model === part.model && other.path.startsWith(`${part.path}.`),
  );
  const view = here().view ?? (part.has_states || (hasStatesBelow && !part.has_actions) ? "state" : "action");
  const route = view === "state" ? "/state-view" : "/action-view";
  // A part with no machine of its own shows those of the parts below it.
  const query = {
    project_id,
    view_id: part.id,
    revision,
    compare,
    depth: view === "state" && part.has_states ? 0 : ALL_LEVELS,
  };
  const modelRoute = `/models/${encodeURIComponent(model.name)}`;

  byId("path").textContent = part.label && part.label !== part.name ? `${part.path} (${part.label})` : part.path;
  for (const tab of ["state", "action"])
    Object.assign(byId(`tab-${tab}`), { href: addressOf({ view: tab }), ariaCurrent: tab === view ? "page" : null });
  for (const button of byId("downloads").querySelectorAll("button")) {
    button.onclick = () =>
      call(route, { ...query, format: button.value }).then(
        (response) => download(response, `${part.path}-${view}s.${EXTENSIONS[button.value]}`),
        (thrown) => showHint(thrown.message),
      );
  }

  /** Each piece appears when it arrives, and one that fails does not hold up the others. */
  async function piece<T>(
    loading: Promise<T>,
    show: (value: T) => void,
    fail: (message: string) => void,
  ): Promise<void> {
    try {
      const value = await loading;
      if (!isStale()) show(value);
    } catch (thrown) {
      if (!isStale()) fail((thrown as Error).message);
      if (!((thrown as { status: number }).status < 500)) throw thrown;
    }
  }
  if (!compare) fill(byId("changes"));
  await Promise.all([
    piece(
      call(route, { ...query, format: "svg" }).then((response) => response.text()),
      (svg) => showPicture(svg, `${project_id} ${part.id} ${view}`, focus),
      showHint,
    ),
    piece(
      read<Findings>("/findings", { project_id, view_id: part.id, revision, limit: MOST_LISTED }),
      showFindings,
      () => fill(byId("findings")),
    ),
    piece(readAll<Revision>(`${modelRoute}/revisions`, { project_id }), showRevisions, () => showRevisions([])),
    compare &&
      piece(
        read<Changes>(`${modelRoute}/changes`, { project_id, from: compare, to: revision, limit: MOST_LISTED }),
        showChanges,
        () => fill(byId("changes")),
      ),
  ]);
}

function showRevisions(revisions: Revision[]): void {
  const first = { revision: `latest (${revisions[0]?.revision ?? "none"})`, compare: "nothing" };
  for (const key of ["revision", "compare"] as const) {
    const select = byId<HTMLSelectElement>(key);
    const options = revisions.map(({ revision, created_at }) => {
      const when = new Date(created_at).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
      return new Option(`${revision} (${when})`, String(revision));
    });
    select.replaceChildren(new Option(first[key], ""), ...options);
    select.value = here()[key] ?? "";
    select.onchange = () => go(addressOf({ [key]: select.value }));
  }
}

async function download(response: Response, name: string): Promise<void> {
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
