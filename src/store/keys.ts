import { contentHash } from "../model/ids.ts";
import type { ProjectId } from "./project-id.ts";

// Keys are hashes because users' names and ids can be longer than an index entry may be.

export function modelKey(project: ProjectId, name: string): string {
  return contentHash(`${project}/model/${name}`);
}

/** Stored keys hold the word `anchor`, so it stays. */
export function claimKey(project: ProjectId, stableId: string): string {
  return contentHash(`${project}/anchor/${stableId}`);
}
