import { arrowCount } from "../records/behavior-records.ts";
import { type Found, findPart } from "../views/find-part.ts";
import type { QueryContext, Snapshot } from "./snapshots.ts";
import { storedViewText, type ViewPlan } from "./stored-view.ts";
import { partsInView, type ViewOptions } from "./view.ts";

/** A view of up to this many records takes a few milliseconds. */
const MOST_RECORDS = 500;

/** The view's text, if it is of one revision and has few records. */
export async function smallViewText(context: QueryContext, plan: ViewPlan): Promise<string | undefined> {
  if (!plan.shown || plan.compared) return undefined;
  const found = findPart([await context.snapshots.open(plan.shown)], plan.viewId);
  return found && hasFewRecords(found, plan) ? storedViewText(context, plan) : undefined;
}

function hasFewRecords(found: Found<Snapshot>, options: ViewOptions): boolean {
  // A system view reads no records, but it may look at every part, port and flow of the model.
  const isSystem = options.kind === "system";
  let size = 0;
  for (const part of isSystem ? found.model.tree.outline.parts : partsInView(found, options)) {
    size += 1 + (isSystem ? (part.ports?.length ?? 0) : part.size + (part.variables ?? 0));
    for (const flow of part.flows ?? []) size += arrowCount(flow);
    if (size > MOST_RECORDS) return false;
  }
  return true;
}
