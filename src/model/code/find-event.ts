import { quote } from "../diagnostic.ts";
import { suggestFrom } from "../nearest-name.ts";
import type { Scope } from "./bind.ts";

/** What `part.event` names, or a sentence that says why nothing. An event's own name may have dots. */
export function findEvent(scope: Scope, text: string): { part: string[]; event: string } | string {
  const names = text.split(".");
  const known: string[] = [];
  let owner: Scope | undefined = scope;
  for (let depth = 0; owner && depth < names.length; owner = owner.children?.get(names[depth++] as string)) {
    const part = names.slice(0, depth);
    const event = names.slice(depth).join(".");
    const events = owner.machine.transitions.flatMap(({ events, timer }) => (timer?.isUnnamed ? timer.event : events));
    if (events.includes(event)) return { part, event };
    for (const each of events) known.push([...part, each].join("."));
    for (const child of owner.children?.keys() ?? []) known.push([...part, child, ...names.slice(depth + 1)].join("."));
  }
  return `No transition takes ${quote(text)}.${suggestFrom(() => known.filter((each) => each !== text))(text) || " Write PART.EVENT."}`;
}
