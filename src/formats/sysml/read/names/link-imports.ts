import { quote } from "../../../../model/diagnostic.ts";
import type { Problem } from "../report.ts";
import { type Element, lastName, type Reference, textOf } from "../syntax/element.ts";
import type { Names } from "./names.ts";

/** Gives each import and alias its target. One may need another, so they are tried in rounds. Returns the circles. */
export function linkImports(names: Names, elements: readonly Element[]): Problem[] {
  const { scopes } = names;
  let pending = elements.filter(({ kind }) => kind === "import" || kind === "alias");
  const all = pending;

  function targetsOf({ references, owner }: Element): readonly Element[] {
    const [first, ...rest] = (references as Reference).steps;
    const found = names.lookUp(first?.name ?? "", references?.isGlobal ? undefined : owner, {});
    return rest.reduce((outer, { name }) => outer.flatMap((namespace) => names.inside(namespace, name)), found);
  }

  function linkInRounds(): void {
    for (let count = 0; pending.length !== count; ) {
      count = pending.length;
      const tried = pending.map((each) => [each, targetsOf(each)] as const);
      for (const [each, targets] of tried) if (targets.length > 0) scopes.link(each, targets);
      pending = tried.flatMap(([each, targets]) => (targets.length > 0 ? [] : each));
    }
  }

  linkInRounds();
  // What is left names the library, something inherited, something missing, or itself.
  const isWaiting = new Set(pending);
  const waitsFor = new Map(pending.map((each) => [each, providerOf(each, names, isWaiting)]));
  const circles: Problem[] = [];
  const settled = new Set<Element>();
  for (const start of all.filter((each) => isWaiting.has(each))) {
    const way = new Set<Element>();
    let next: Element | undefined = start;
    for (; next && !settled.has(next) && !way.has(next); next = waitsFor.get(next)) way.add(next);
    if (next && way.has(next)) circles.push(circleAt(next));
    for (const each of [...way].reverse()) {
      const reference = each.references as Reference;
      const follow = () =>
        names.follow(reference, reference.steps, each.owner as Element, {
          isOptional: true,
          skips: (other) => other === each,
        });
      let targets = follow();
      names.seesInherited = targets[0]?.kind === "unknown" && reference.steps.length > 1;
      if (names.seesInherited) targets = follow();
      names.seesInherited = false;
      scopes.link(each, targets);
      settled.add(each);
    }
  }
  names.seesInherited = true;
  return circles;
}

/** The import or alias without a target that would give this one its own. */
function providerOf(element: Element, names: Names, waiting: ReadonlySet<Element>): Element | undefined {
  const reference = element.references as Reference;
  const owner = element.owner as Element;
  const outer = reference.steps.slice(0, -1);
  const namespaces =
    outer.length > 0 ? names.follow(reference, outer, owner, {}) : element.kind === "alias" ? [owner] : [];
  return namespaces
    .flatMap((namespace) => names.scopes.membersOf(namespace).get(lastName(reference)) ?? [])
    .find((member) => waiting.has(member));
}

function circleAt({ kind, references }: Element): Problem {
  const place = references as Reference;
  const message = `The ${kind} of ${quote(textOf(place))} leads back to itself, by a circle. Nothing on the way declares it.`;
  return { place, code: "circular-reference", message, isError: true };
}
