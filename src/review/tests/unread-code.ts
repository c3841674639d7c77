import { INLINE_GUARD } from "../../model/bundle.ts";
import type { Detail, Happening } from "../../system/running/happening.ts";
import type { SystemPart } from "../../system/system-part.ts";

// What a test cannot leave to the real code, since we could not tell what that does.

type Answered = Extract<Detail, { kind: "asked" | "computed" }>;

function isGuard({ machine }: SystemPart, name: string): boolean {
  return (
    name === INLINE_GUARD || machine.guards.has(name) || machine.transitionGuards.some((each) => each.name === name)
  );
}

/** The external and opaque guards that it has asked. `holds_when` beside a digest is only the author's word. */
export function givenGuards({ part, details = [] }: Happening): Answered[] {
  return details.filter((detail): detail is Answered => {
    if (!part || (detail.kind !== "asked" && detail.kind !== "computed")) return false;
    if (detail.kind === "asked") return isGuard(part, detail.name);
    return part.type.guards.some(({ name, code }) => name === detail.name && code) && part.code.isComputed(detail.name);
  });
}

export function hasOpaqueBranch({ part, details = [] }: Pick<Happening, "part" | "details">): boolean {
  return details.some((each) => each.kind === "asked" && part && !isGuard(part, each.name));
}

/**
 * Nothing if the effect was followed all the way. `more`: it does what we know of, and may do more.
 * `other`: it took a branch that we could not decide, or only `emits` says what it sends.
 */
export function unreadEffect({ part, details = [], actions }: Happening): "more" | "other" | undefined {
  if (hasOpaqueBranch({ part, details }) || actions.some(({ action }) => action?.emits?.length)) return "other";
  return details.some(({ kind }) => kind === "doubt") ? "more" : undefined;
}
