import { contentHash } from "../records/ids.ts";
import type { ProjectId } from "../records/project-id.ts";

// Keys are hashes because users' names and ids can be longer than an index entry may be.

export function modelKey(project: ProjectId, name: string): string {
  return contentHash(`${project}/model/${name}`);
}

export function anchorKey(project: ProjectId, stableId: string): string {
  return contentHash(`${project}/anchor/${stableId}`);
}
