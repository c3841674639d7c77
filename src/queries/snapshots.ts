import { LRUCache } from "lru-cache";
import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import { readOutline } from "../store/archive.ts";
import type { Database } from "../store/database.ts";
import { type ModelRevision, readModels, readRevisions } from "../store/models.ts";
import type { ProjectId } from "../store/project-id.ts";
import { projectExists } from "../store/projects.ts";
import { type Found, findPart } from "../views/find-part.ts";
import { buildPartTree, type PartTree } from "../views/part-tree.ts";
import { gather } from "./gather.ts";

/** One revision of one model. It never changes, so all that is derived from it may be cached. */
export interface Snapshot extends ModelRevision {
  tree: PartTree;
}

const CACHED_OUTLINE_CHARACTERS = 32_000_000;

/** Which revision each model is at, asked of the leader for every request, and the part trees of revisions. */
export class Snapshots {
  readonly #database: Database;
  readonly #readModels: (projects: readonly ProjectId[]) => Promise<Map<ProjectId, ModelRevision[]>>;
  readonly #trees: LRUCache<string, PartTree, string>;

  constructor(database: Database) {
    this.#database = database;
    this.#readModels = gather(async (projects) =>
      groupBy(await readModels(database.run, projects), (model) => model.project),
    );
    this.#trees = new LRUCache({
      maxSize: CACHED_OUTLINE_CHARACTERS,
      ignoreFetchAbort: true,
      async fetchMethod(hash, _stale, { context: modelKey, options }) {
        const { outline, characters } = await readOutline(database.run, modelKey, hash);
        options.size = Math.min(characters, CACHED_OUTLINE_CHARACTERS);
        return buildPartTree(outline);
      },
    });
  }

  /** The project's models, by name. Refuses an unknown project. */
  async models(project: ProjectId): Promise<ModelRevision[]> {
    const models = (await this.#readModels([project])).get(project);
    if (models || (await projectExists(this.#database.run, project))) return models ?? [];
    throw new RequestError("not-found", `There is no project ${quote(project)}. Its first upload will create it.`);
  }

  /** The model's current revision. Refuses an unknown model. */
  async model(project: ProjectId, name: string): Promise<ModelRevision> {
    const model = (await this.models(project)).find((each) => each.name === name);
    if (!model) throw new RequestError("not-found", `The project has no model ${quote(name)}.`);
    return model;
  }

  /** Another revision of the same model, if it is kept. */
  async at(model: ModelRevision, revision: number): Promise<ModelRevision | undefined> {
    if (revision === model.revision) return model;
    const other = (await readRevisions(this.#database.run, model.key)).find((each) => each.revision === revision);
    return other && { ...model, ...other, isCurrent: false };
  }

  /** The same, opened. Refuses a revision that is not kept. */
  async kept(model: ModelRevision, revision: number): Promise<Snapshot> {
    const found = await this.at(model, revision);
    if (!found)
      throw new RequestError(
        "not-found",
        `Revision ${revision} of ${quote(model.name)} does not exist or is no longer kept.`,
      );
    return this.open(found);
  }

  async open(model: ModelRevision): Promise<Snapshot> {
    return {
      ...model,
      tree: this.#trees.get(model.outline) ?? (await this.#trees.forceFetch(model.outline, { context: model.key })),
    };
  }

  /** What `viewId` names in these models, if anything. */
  async find(models: readonly ModelRevision[], viewId: string): Promise<Found<Snapshot> | undefined> {
    // Most requests are settled by outlines that are at hand or that the path points to. Only a miss opens the rest.
    const fitsPath = ({ root_name }: ModelRevision): boolean =>
      viewId === root_name || viewId.startsWith(`${root_name}.`);
    const likely = models.filter((model) => fitsPath(model) || this.#trees.peek(model.outline)?.get(viewId));
    const found = findPart(await Promise.all(likely.map((model) => this.open(model))), viewId);
    if (found) return found;
    for (const model of models.filter((other) => !likely.includes(other))) {
      const elsewhere = findPart([await this.open(model)], viewId);
      if (elsewhere) return elsewhere;
    }
    return undefined;
  }
}
