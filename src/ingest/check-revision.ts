import type { Job } from "../jobs/job.ts";
import { quote } from "../model/diagnostic.ts";
import type { Head } from "../store/models.ts";

/** The model is not at the revision that the upload was meant to replace. */
export class RevisionConflict extends Error {}

/** `head` must be read under the model's lock, in the transaction that writes. Any earlier check could go stale. */
export function checkRevision({ model, if_revision: expected }: Job, { current }: Head): void {
  if (expected === undefined || expected === (current?.revision ?? 0)) return;
  const found = current ? `${quote(model)} is at revision ${current.revision}` : `There is no model ${quote(model)}`;
  const meant = expected === 0 ? "a new model" : `revision ${expected}`;
  throw new RevisionConflict(`${found}, and the upload was meant for ${meant}.`);
}
