import { setImmediate as nextTurn } from "node:timers/promises";
import type { Logger } from "pino";
import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import type { LoadTypes } from "../records/outline.ts";
import { typeLoader } from "../store/archive.ts";
import type { Database } from "../store/database.ts";
import { type ModelRevision, readModels, readRevisions } from "../store/models.ts";
import type { ProjectId } from "../store/project-id.ts";
import { projectExists } from "../store/projects.ts";
import { type LoadsTypes, type OpenedModel, openStoredModel } from "../system/opened-model.ts";
import { type Found, findPart } from "../views/find-part.ts";
import { gather } from "./gather.ts";
import { type ReadRecords, recordReader } from "./part-records.ts";
import { PartTrees } from "./part-trees.ts";

/** One revision of one model. It never changes, so all that is derived from it may be cached. */
export interface Snapshot extends OpenedModel, LoadsTypes {
  stored: ModelRevision;
}

/** The outline's hash is in the key, because a database restored from a backup can give a number to other content. */
export function revisionKey({ key, revision, outline }: ModelRevision): string {
  return `${key} ${revision} ${outline}`;
}

/** Which revision each model is at, asked of the leader for every request, and the part trees of revisions. */
export class Snapshots {
  readonly #database: Database;
  readonly #readModels: (projects: readonly ProjectId[]) => Promise<Map<ProjectId, ModelRevision[]>>;
  readonly #trees: PartTrees;
  readonly #readRecords: ReadRecords;

  /**
   * `onFallback` is told how many parts were walked from the stored bundle because the graph's did not verify.
   * Opening a revision whose outline has over `mostOutlineBytes` throws `LargeOutline`.
   */
  constructor(database: Database, log: Logger, onFallback: (parts: number) => void, mostOutlineBytes?: number) {
    this.#database = database;
    this.#readRecords = recordReader(database, log, onFallback);
    this.#readModels = gather(async (projects) =>
      groupBy(await readModels(database.run, projects), (model) => model.project),
    );
    this.#trees = new PartTrees(database.run, mostOutlineBytes);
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

  /** The same, but it refuses a revision that is not kept. */
  async kept(model: ModelRevision, revision: number): Promise<ModelRevision> {
    const found = await this.at(model, revision);
    if (!found)
      throw new RequestError(
        "not-found",
        `Revision ${revision} of ${quote(model.name)} does not exist or is no longer kept.`,
      );
    return found;
  }

  async open(stored: ModelRevision): Promise<Snapshot> {
    const { name, revision, key } = stored;
    const tree = await this.#trees.open(stored);
    const loadTypes: LoadTypes = (hashes) => typeLoader(this.#database.run, key, tree.outline)(hashes);
    const readRecords: Snapshot["readRecords"] = (parts, aspect) =>
      this.#readRecords({ stored, tree, loadTypes }, parts, aspect);
    return Object.assign(openStoredModel({ name, revision, tree, loadTypes, readRecords }), { stored });
  }

  /** What `viewId` names in these models, if anything. */
  async find(models: readonly ModelRevision[], viewId: string): Promise<Found<Snapshot> | undefined> {
    // Most requests are settled by outlines that are at hand or that the path points to. Only a miss opens the rest.
    const fitsPath = ({ root_name }: ModelRevision): boolean =>
      viewId === root_name || viewId.startsWith(`${root_name}.`);
    const likely = models.filter((model) => fitsPath(model) || this.#trees.peek(model)?.get(viewId));
    const found = findPart(await Promise.all(likely.map((model) => this.open(model))), viewId);
    if (found) return found;
    for (const model of models.filter((other) => !likely.includes(other))) {
      await nextTurn();
      const elsewhere = findPart([await this.open(model)], viewId);
      if (elsewhere) return elsewhere;
    }
    return undefined;
  }
}

/** What answering from the database needs. None of it is state that matters: a new one gives the same answers. */
export interface QueryContext {
  database: Database;
  snapshots: Snapshots;
}
