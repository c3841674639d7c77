import { closure, compareText, groupBy } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import { suggestFrom } from "../../../model/nearest-name.ts";
import { lineageOf, type Model } from "./model.ts";
import { type Element, is, isPackage, qualifiedName, type SourceFile } from "./syntax/element.ts";

/** What the model is made of. */
export interface Choice {
  /** One is the root itself. Several stand side by side. */
  tops: Element[];
  /** The packages whose requirements, rules and connections belong to the model. */
  packages: Element[];
  /** The user has named one part, so only those requirements count that it satisfies. */
  isNarrow: boolean;
  /** The innermost package around all tops. */
  name?: string;
}

const ROOT_KINDS = new Set(["part", "state", "action"]);
const MOST_LISTED = 8;

/** The root of that name, or else all that nothing else uses. A text says why there is none. */
export function chooseRoot(model: Model, files: readonly Element[], wanted: string | undefined): Choice | string {
  if (wanted === undefined) return allIn(model, files);
  const named = model.elements.filter(
    (each) => (ROOT_KINDS.has(each.kind) || each.kind === "package") && each.name !== undefined && !each.role,
  );
  const bare = wanted.replace(/(^|::)'(.*?)'(?=::|$)/g, "$1$2");
  const fitting = named.filter(
    (each) => bare.endsWith(each.name as string) && `::${qualifiedName(each)}`.endsWith(`::${bare}`),
  );
  const isTop = ({ kind, owner }: Element): boolean => kind !== "package" && isPackage(owner as Element);
  // A package often has the name of its main definition.
  const best =
    [fitting.filter(isTop), fitting.filter(({ kind }) => kind === "package"), fitting].find(
      ({ length }) => length > 0,
    ) ?? [];
  const exact = best.filter((each) => qualifiedName(each) === bare);
  const [first, second] = exact.length > 0 ? exact : best;
  if (first?.kind === "package")
    return allIn(
      model,
      best.filter((each) => qualifiedName(each) === qualifiedName(first)),
    );
  if (first && !second) return { tops: [first], packages: [...packagesIn(files)], isNarrow: true };
  const list = (elements: Element[]): string =>
    elements
      .slice(0, MOST_LISTED)
      .map((each) => quote(qualifiedName(each)))
      .join(", ");
  if (first) return `More than one element is named ${quote(wanted)}. Write one of ${list(best)}.`;
  const { tops } = allIn(model, files);
  const hint = suggestFrom(() => named.flatMap((each) => [each.name as string, qualifiedName(each)]))(bare);
  return `No part, state, action or package is named ${quote(wanted)}.${hint || (tops.length > 0 ? ` At the top there is ${list(tops)}.` : "")}`;
}

function packagesIn(outer: readonly Element[]): Set<Element> {
  return closure(outer, ({ members }) => members.filter(isPackage));
}

function allIn(model: Model, outer: readonly Element[]): Choice {
  let packages = [...packagesIn(outer)];
  const libraries = packagesIn(packages.filter((each) => is(each, "library") && !outer.includes(each)));
  const hasCandidates = ({ members }: Element): boolean => members.some(({ kind }) => ROOT_KINDS.has(kind));
  // A project may hold copies of the libraries that it uses.
  if (packages.some((each) => !libraries.has(each) && hasCandidates(each)))
    packages = packages.filter((each) => !libraries.has(each));
  warnOfTwins(model, packages);
  const candidates = packages.flatMap(({ members }) =>
    members.filter(({ kind, name }) => ROOT_KINDS.has(kind) && name !== undefined),
  );
  const used = usedBy(model, candidates);
  const unused = candidates.filter((each) => !used.has(each));
  const inside = (element: Element): readonly Element[] => model.inheritance.featuresOf(element);
  const hasContent = (element: Element): boolean =>
    (element.kind === "part" && !element.isDefinition) ||
    inside(element).some(({ kind }) => ROOT_KINDS.has(kind) || kind === "transition");
  const concrete = unused.filter((each) => !is(each, "abstract"));
  const lists = [concrete.filter(hasContent), unused.filter(hasContent), unused, candidates.filter(hasContent)];
  const tops = (lists.find(({ length }) => length > 0) ?? []).map((each) => [qualifiedName(each), each] as const);
  const sorted = tops.sort(([a], [b]) => compareText(a, b)).map(([, each]) => each);
  return {
    tops: sorted,
    packages,
    isNarrow: false,
    name: nameAround(
      sorted.length > 0 ? sorted : outer.flatMap(({ members }) => members.flatMap((each) => each.members)),
    ),
  };
}

/** A file that was copied declares everything a second time. */
function warnOfTwins({ report }: Model, packages: readonly Element[]): void {
  const named = packages.flatMap(({ members }) =>
    members.filter((each) => each.name !== undefined && (each.isDefinition || ROOT_KINDS.has(each.kind))),
  );
  const warned = new Set<SourceFile>();
  for (const [name, [first, ...others]] of groupBy(named, qualifiedName))
    for (const twin of others.filter(({ file }) => file !== first?.file && !warned.has(file) && warned.add(file)))
      report.warn(
        twin,
        "duplicate-name",
        `${quote(name)} is also declared in ${quote(first?.file.name ?? "")}. Each file means its own, and others mean the first.`,
      );
}

/** All that these have as a type or a part, or exhibit or perform. What they only refer to is not used up. */
function usedBy(model: Model, candidates: readonly Element[]): Set<Element> {
  const uses = (element: Element): Element[] => [
    ...lineageOf(model, { element }).slice(1),
    ...element.members.filter(
      (member) =>
        !member.isDefinition &&
        (ROOT_KINDS.has(member.kind)
          ? !is(member, "ref") && !member.direction
          : ["transition", "if", "loop"].includes(member.kind)),
    ),
  ];
  const used = new Set<Element>();
  const seen = new Set<Element>();
  for (const candidate of candidates) {
    const pending = uses(candidate);
    for (const element of pending) {
      // One that has itself inside is still unused.
      if (element !== candidate) used.add(element);
      if (seen.has(element) || isPackage(element.owner ?? element)) continue;
      seen.add(element);
      for (const next of uses(element)) pending.push(next);
    }
  }
  return used;
}

function nameAround(elements: readonly Element[]): string | undefined {
  const paths = [...groupBy(elements, ({ owner }) => (owner ? qualifiedName(owner) : "")).keys()].map((path) =>
    path.split("::"),
  );
  const [first = []] = paths;
  const differing = first.findIndex((name, level) => paths.some((path) => path[level] !== name));
  return first[(differing < 0 ? first.length : differing) - 1] || undefined;
}
