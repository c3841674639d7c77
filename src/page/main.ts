import { enablePanAndZoom, showHint } from "./canvas.ts";
import { type Model, mayAskAgain, type Part, Refused, readAll } from "./client.ts";
import { byId, fill } from "./dom.ts";
import { addressOf, go, here } from "./place.ts";
import { showPart } from "./show-part.ts";
import { showTree } from "./tree.ts";
import { enableUploads, upload } from "./upload.ts";

const FOLLOW_MS = 1000;
const NO_MODELS =
  "Nothing here yet. Drop a bundle, an agent's YAML, XState's JSON, or an SCXML, Mermaid or Markdown file on this page. For a tg-model model, run: behavior-projector ingest model.py:Root --project";

const projectInput = byId<HTMLInputElement>("project");
let loaded = { stamp: "", parts: [] as Part[] };
let selected: Part | undefined;
/** The address and the revisions that the page shows now. */
let shown = "";

function modelsOf(project_id: string): Promise<Model[]> {
  return readAll<Model>("/models", { project_id }).catch((thrown) =>
    thrown instanceof Refused && thrown.status === 404 ? [] : Promise.reject(thrown),
  );
}

/** Brings the page in line with its address and with the service. Does nothing if neither has changed. */
async function refresh(): Promise<void> {
  const address = location.search;
  const place = here();
  const models = place.project ? await modelsOf(place.project) : [];
  const stamp = JSON.stringify([place.project, models]);
  const wanted = address + stamp;
  if (address !== location.search || wanted === shown) return;
  shown = wanted;
  const isStale = (): boolean => shown !== wanted;

  if (loaded.stamp !== stamp) {
    projectInput.value = place.project ?? "";
    const parts = models.length > 0 ? await readAll<Part>("/parts", { project_id: place.project }) : [];
    if (isStale()) return;
    loaded = { stamp, parts };
  }
  const { parts } = loaded;
  selected = place.part ? parts.find(({ id, path }) => place.part === id || place.part === path) : parts[0];
  const model = models.find(({ name }) => name === selected?.model);
  document.title = [selected?.path, place.project, "behavior-projector"].filter(Boolean).join(" · ");
  byId("toolbar").hidden = !model;
  showTree(parts, selected);
  if (selected && model) return showPart(selected, model, parts, isStale);

  for (const panel of ["findings", "changes"]) fill(byId(panel));
  if (!place.project) showHint("Choose a project above, or type the name of a new one.");
  else
    showHint(
      parts.length > 0
        ? "This part is not in the current revision. Choose another from the list."
        : `${NO_MODELS} ${place.project}`,
    );
}

async function refreshAndReport(): Promise<void> {
  try {
    await refresh();
    byId("connection").textContent = "";
  } catch (thrown) {
    shown = "";
    byId("connection").textContent = (thrown as Error).message;
  }
}

async function listProjects(): Promise<string[]> {
  const ids = (await readAll<{ id: string }>("/projects", {}).catch(() => [])).map(({ id }) => id);
  byId("projects").replaceChildren(...ids.map((id) => new Option(id)));
  return ids;
}

enablePanAndZoom();
enableUploads(async (file) => {
  const { project } = here();
  if (!project) return void projectInput.reportValidity();
  mayAskAgain();
  const name = await upload(project, file);
  const model = (await modelsOf(project)).find((each) => each.name === name);
  if (model)
    go(
      addressOf(
        model.name === selected?.model
          ? { revision: undefined }
          : { part: model.root_id, view: undefined, revision: undefined, compare: undefined },
      ),
    );
});
byId("search").oninput = () => showTree(loaded.parts, selected);
projectInput.onfocus = () => void listProjects();
byId("project-form").onsubmit = (event) => {
  event.preventDefault();
  go(`?${new URLSearchParams({ project: projectInput.value })}`);
};
document.onclick = (event) => {
  const link = (event.target as Element).closest<HTMLAnchorElement>("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
};
addEventListener("popstate", () => {
  mayAskAgain();
  void refreshAndReport();
});

const [firstProject] = await listProjects();
if (!here().project && firstProject) history.replaceState(null, "", addressOf({ project: firstProject }));
for (;;) {
  if (!document.hidden || shown === "") await refreshAndReport();
  await new Promise((resolve) => setTimeout(resolve, FOLLOW_MS));
}
