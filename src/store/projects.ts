import type { RunQuery } from "./database.ts";
import type { ProjectId } from "./project-id.ts";
import { hasElements } from "./read-foreign-states.ts";

/** The projects that hold a model, by id. */
export async function readProjects(run: RunQuery): Promise<ProjectId[]> {
  const rows = await run<{ id: ProjectId }>(
    `MATCH (m:BehaviorModel) WHERE m.project IS NOT NULL
       AND EXISTS { MATCH (r:BehaviorRevision {model_key: m.key}) }
     RETURN DISTINCT m.project AS id ORDER BY id`,
  );
  return rows.map((row) => row.id);
}

/** A project exists once it has had a job, or another writer has stored an element of it. */
export async function projectExists(run: RunQuery, project: ProjectId): Promise<boolean> {
  const rows = await run("MATCH (p:BehaviorProject {id: $project}) RETURN true AS found", { project });
  return rows.length > 0 || hasElements(run, project);
}
