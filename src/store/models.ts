import * as z from "zod";
import { compareText } from "../model/collections.ts";
import { lock, type RunQuery } from "./database.ts";
import { modelKey } from "./keys.ts";
import { Unavailable } from "./neo4j-errors.ts";
import type { ProjectId } from "./project-id.ts";

const revisionSchema = z.object({
  revision: z.int(),
  /** 0 for a model's first revision, and its first after a delete. */
  previous: z.int(),
  /** The content hash of the revision's outline. */
  outline: z.string(),
  root_id: z.string(),
  root_name: z.string(),
  records: z.int(),
  job_id: z.string(),
  created_at: z.string(),
});
export type Revision = z.infer<typeof revisionSchema>;

/** How far the delete of a large model has got. The API no longer shows the model, and the graph holds the rest of it. */
const removalSchema = z.object({
  outline: z.string(),
  /** How many of the outline's parts have lost their records, and how many of its ids are given up. */
  parts: z.int(),
  ids: z.int(),
  deleted: z.int(),
  /** The names of removed nodes to which another writer had linked. */
  unlinked: z.array(z.string()),
});
export type Removal = z.infer<typeof removalSchema>;

// One property, since a reader could see one of two properties updated and not the other.
const headSchema = z.object({ last: z.int(), current: revisionSchema.nullable(), removal: removalSchema.optional() });

/** `last` outlives a delete, so that revisions never restart. */
export type Head = z.infer<typeof headSchema>;

export interface ModelRevision extends Revision {
  project: ProjectId;
  name: string;
  key: string;
  /** The graph holds this revision, or did a moment ago. */
  isCurrent: boolean;
}

/** The current revision of each model of these projects, by name. */
export async function readModels(run: RunQuery, projects: readonly ProjectId[]): Promise<ModelRevision[]> {
  // A property that is being replaced can be unreadable for an instant.
  for (let tries = 0; tries < 5; tries++) {
    const rows = await run<{ project: ProjectId; name: string; key: string; head: string }>(
      `UNWIND $projects AS project
       MATCH (m:BehaviorModel {project: project}) USING INDEX m:BehaviorModel(project)
       RETURN project, m.name AS name, m.key AS key, m.head AS head`,
      { projects },
    );
    const heads = rows.map((row) => (row.name && row.key ? parseHead(row.head) : undefined));
    if (heads.includes(undefined)) continue;
    return rows
      .flatMap(({ project, name, key }, index) => {
        const current = heads[index]?.current;
        return current ? [{ project, name, key, isCurrent: true, ...current }] : [];
      })
      .sort((a, b) => compareText(a.name, b.name));
  }
  throw new Unavailable("A model's head cannot be read.");
}

function parseHead(text: string): Head | undefined {
  try {
    return headSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Waits until the model's previous writer has committed in full, and keeps every other out. Readers take no lock. */
export async function lockModel(run: RunQuery, project: ProjectId, name: string): Promise<Head> {
  const [row] = await run<{ head: string }>(
    `MERGE (m:BehaviorModel {key: $key}) ON CREATE SET m.project = $project, m.name = $name, m.head = $empty
     ${lock("m")} RETURN m.head AS head`,
    { key: modelKey(project, name), project, name, empty: JSON.stringify({ last: 0, current: null } satisfies Head) },
  );
  return headSchema.parse(JSON.parse(row?.head ?? ""));
}

/** The model's delete that has begun and is not finished, if there is one. */
export async function readRemoval(run: RunQuery, key: string): Promise<Removal | undefined> {
  const [row] = await run<{ head: string }>("MATCH (m:BehaviorModel {key: $key}) RETURN m.head AS head", { key });
  return row && parseHead(row.head)?.removal;
}

/** Makes `head` the model's, and keeps its last `keep` revisions. A deleted model keeps none. */
export async function moveHead(run: RunQuery, key: string, head: Head, keep: number): Promise<void> {
  await run(
    `MATCH (m:BehaviorModel {key: $key}) SET m.head = $head
     WITH m
     CALL () {
       MATCH (old:BehaviorRevision {model_key: $key}) USING INDEX old:BehaviorRevision(model_key)
       WHERE old.revision <= $forget DELETE old
     }
     UNWIND $added AS added
     CREATE (r:BehaviorRevision {model_key: $key}) SET r += added`,
    { key, head: JSON.stringify(head), added: head.current ?? [], forget: head.last - (head.current ? keep : 0) },
  );
}

/** The revisions that are kept, newest first. */
export async function readRevisions(run: RunQuery, key: string): Promise<Revision[]> {
  const rows = await run<{ revision: unknown }>(
    `MATCH (r:BehaviorRevision {model_key: $key}) USING INDEX r:BehaviorRevision(model_key)
     RETURN properties(r) AS revision ORDER BY r.revision DESC`,
    { key },
  );
  return rows.flatMap((row) => revisionSchema.safeParse(row.revision).data ?? []);
}
