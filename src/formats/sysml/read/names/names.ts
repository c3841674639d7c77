import { quote } from "../../../../model/diagnostic.ts";
import type { Limits } from "../../../../model/limits.ts";
import { hintAt, nearestOf } from "../../../../model/nearest-name.ts";
import { RULES_PACKAGE } from "../../behavior-rules.ts";
import type { Problem } from "../report.ts";
import { type Element, isPackage, newElement, type Place, qualifiedName, type Reference } from "../syntax/element.ts";
import { Inheritance } from "./inheritance.ts";
import { isInherited, LIBRARY_PACKAGES, SCALAR_PACKAGE, SCALAR_TYPES, type Use } from "./library.ts";
import { Scopes } from "./scopes.ts";
import { isSlip } from "./slips.ts";

/** What a name is looked up for. */
export interface Purpose {
  /** Where several elements have the name, the innermost that fits is meant. Failing that, the innermost of all. */
  fits?(element: Element): boolean;
  /** These are never meant. */
  skips?(element: Element): boolean;
  /** Which imported packages of the library it may come from. */
  use?: Use;
  /** Behavior may not depend on it, so a name that is missing is an error only if it looks like a slip. */
  isOptional?: boolean;
  /** No library is likely to have it, so any name that is near is the one that was meant. */
  isLocal?: boolean;
  /** It may be one of our own definitions, which need no import. */
  isMetadata?: boolean;
  /** What to say where it is missing, and no name is near. */
  advice?: string;
}

/** A name that means nothing. `causes` are the missing packages and definitions that it may come from. */
export type Missing = Problem & { name: string; causes: Missing[]; isSlip: boolean };

type Step = Reference["steps"][number];

const BEHAVIOR = new Set(["part", "state", "action"]);
const STATE_ACTIONS = new Set(["entry", "do", "exit", "effect"]);
const NONE: readonly Element[] = [];

/** Says what each reference means. It reports nothing: a wrong name gives an `unknown` element, which has a problem. */
export class Names {
  readonly scopes: Scopes;
  readonly inheritance: Inheritance;
  readonly problems = new Map<Element, Missing>();
  /** While imports are being linked, what an element inherits cannot be told yet. */
  seesInherited = false;
  readonly #known = new Map<Reference, Element>();
  readonly #library = new Map<string, Element>();
  #visible: () => Iterable<string> = () => [];
  // One function for all wrong names, since it limits the work that they cost together.
  readonly #nearest = nearestOf(() => this.#visible());

  constructor(files: readonly Element[], limits: Limits) {
    this.scopes = new Scopes(files);
    this.inheritance = new Inheritance((reference, from, relation) => {
      const isRelative = (other: Element): boolean =>
        other.owner === from.owner && (relation === "redefines" || other.borrowsName === true);
      const purpose: Purpose = {
        fits: (other) => other.isDefinition === (relation === "types" || from.isDefinition),
        skips: (other) =>
          (other === from && !from.isDefinition) ||
          isRelative(other) ||
          (relation === "references" && this.inheritance.saysItRedefines(from, other)) ||
          (other.borrowsName === true && STATE_ACTIONS.has(other.role ?? "")),
        use: BEHAVIOR.has(from.kind) || from.kind === "requirement" || from.role === "payload" ? "any" : "data",
        isMetadata: from.kind === "metadata",
        advice: from.role === "payload" ? "Declare it with `item def`, or import it." : undefined,
        isOptional: !BEHAVIOR.has(from.kind) && from.role !== "payload",
      };
      return this.resolve(reference, from.owner ?? from, purpose);
    }, limits);
  }

  /** What the reference means in this scope. */
  resolve(reference: Reference, scope: Element, purpose: Purpose = {}): Element {
    const element =
      this.#known.get(reference) ?? (this.follow(reference, reference.steps, scope, purpose)[0] as Element);
    this.#known.set(reference, element);
    return element;
  }

  /** What the first steps of a reference lead to. There are several where files declare packages of one name. */
  follow(reference: Reference, steps: readonly Step[], scope: Element, purpose: Purpose): readonly Element[] {
    const [first, second] = steps as [Step, ...Step[]];
    // A package often holds a definition of its own name, so `A::B` means the nearest `A` that has a `B`.
    const fits = (each: Element): boolean => this.inside(each, (second as Step).name).length > 0;
    const own = !second ? purpose : second.isChained ? { skips: purpose.skips } : { fits };
    let found = this.lookUp(first.name, reference.isGlobal ? undefined : scope, own);
    if (found.length === 0) return [this.#notInScope(reference, scope, purpose)];
    for (const step of steps.slice(1)) {
      const inside = found.flatMap((namespace) => this.inside(namespace, step.name));
      if (inside.length === 0) return [this.notInside(found[0] as Element, { ...step, file: reference.file }, purpose)];
      const fitting = step === steps.at(-1) && purpose.fits ? inside.filter(purpose.fits) : inside;
      found = fitting.length > 0 ? fitting : inside;
    }
    return found;
  }

  /** The elements of this name in the innermost scope that has any. */
  lookUp(name: string, scope: Element | undefined, { fits, skips }: Purpose): readonly Element[] {
    let unfit = NONE;
    const choose = (all: readonly Element[]): readonly Element[] | undefined => {
      const found = skips && all.length > 0 ? all.filter((each) => !skips(each)) : all;
      const fitting = fits && found.length > 0 ? found.filter(fits) : found;
      if (unfit.length === 0) unfit = found;
      return fitting.length > 0 ? fitting : undefined;
    };
    for (let around = scope; around; around = around.owner) {
      // A package that this file declares is one with those of its name in other files.
      if (around.kind === "file" && this.scopes.declared(around, name, false)[0]?.kind === "package") break;
      const found = this.#within(around, name, false, choose);
      if (found) return found;
    }
    const global = this.scopes.meant(this.scopes.globals.get(name) ?? NONE);
    const ownFirst = global.toSorted((a, b) => Number(b.file === scope?.file) - Number(a.file === scope?.file));
    return choose(ownFirst) ?? unfit;
  }

  /** What the name means after `namespace::` or `namespace.`. */
  inside(namespace: Element, name: string): readonly Element[] {
    return this.#within(namespace, name, true, (found) => (found.length > 0 ? found : undefined)) ?? NONE;
  }

  #within(
    namespace: Element,
    name: string,
    isFromOutside: boolean,
    choose: (found: readonly Element[]) => readonly Element[] | undefined,
  ): readonly Element[] | undefined {
    const { scopes } = this;
    const own = choose(scopes.declared(namespace, name, isFromOutside));
    if (own) return own;
    const relatives = this.#relativesOf(namespace);
    for (const relative of relatives) {
      const found = relative !== namespace && choose(scopes.declared(relative, name, true));
      if (found) return found;
    }
    for (const relative of relatives) {
      const found = choose(scopes.imported(relative, name, isFromOutside || relative !== namespace));
      if (found) return found;
    }
    return undefined;
  }

  /** The namespace, and those whose members it has too. */
  #relativesOf(namespace: Element): Iterable<Element> {
    if (!isPackage(namespace)) return this.seesInherited ? this.inheritance.lineageOf(namespace) : [namespace];
    const isTop = namespace.owner?.kind === "file" && namespace.name !== undefined;
    return (isTop && this.scopes.globals.get(namespace.name as string)?.filter(isPackage)) || [namespace];
  }

  /** What the namespaces have names from, whose own members are not known. */
  #sourcesOf(namespaces: readonly Element[]): Element[] {
    const relatives = namespaces.flatMap((namespace) => [...this.#relativesOf(namespace)]);
    return [...relatives, ...relatives.flatMap((relative) => this.scopes.sourcesOf(relative, false))];
  }

  #notInScope(reference: Reference, scope: Element, purpose: Purpose): Element {
    const { name, at } = reference.steps[0] as Step;
    const place = { file: reference.file, at };
    const { length } = reference.steps;
    const last = reference.steps[length - 1] as Step;
    if (LIBRARY_PACKAGES.has(name) && (length > 1 || !purpose.use)) {
      const inPackage = this.fromLibrary(name, place);
      return length > 1 ? this.notInside(inPackage, { ...last, file: place.file }, purpose) : inPackage;
    }
    if (SCALAR_TYPES.has(name) || isInherited(name))
      return this.fromLibrary(length > 1 ? `${name}.${last.name}` : name, place);
    const rules = (this.scopes.globals.get(RULES_PACKAGE) ?? NONE).filter(() => purpose.isMetadata);
    const [rule] = rules.flatMap((each) => this.inside(each, name));
    if (rule) return rule;

    const around: Element[] = [];
    for (let each: Element | undefined = scope; each; each = each.owner) around.push(each);
    const sources = this.#sourcesOf([...around, ...rules]);
    const known = [...this.scopes.globals.keys(), ...SCALAR_TYPES, ...(purpose.use ? [] : ["start", "done"])];
    const more = length > 1 || !purpose.use ? [...known, ...LIBRARY_PACKAGES.keys()] : known;
    const skips = (each: Element): boolean =>
      Boolean(purpose.skips?.(each)) || (each.kind === "metadata" && !purpose.isMetadata);
    const nearest = this.#nearestIn(sources, name, more, length > 1 ? {} : { fits: purpose.fits, skips });
    // What is typed by the library, as a shape is, has features that are not known here.
    const mayBeInherited =
      purpose.isOptional && around.some((each) => [...this.#relativesOf(each)].some(({ kind }) => kind === "library"));
    if (
      (mayBeInherited || mayComeFromLibrary(sources, purpose)) &&
      (!isSlip(name, nearest) || /Value$|Unit$/.test(name))
    )
      return this.fromLibrary(last.name, place);
    const isPackageName = length > 1 && !reference.steps[1]?.isChained;
    const what = `Nothing is named ${quote(name)} here.`;
    return this.#unknown(last.name, { ...place, name }, what, nearest, sources, {
      ...purpose,
      isOptional: isPackageName || purpose.isOptional,
    });
  }

  /** What stands for a name that the namespace lacks. */
  notInside(namespace: Element, step: Place & { name: string }, purpose: Purpose): Element {
    const { name } = step;
    if (namespace.kind === "unknown") {
      const problem = this.problems.get(namespace) as Missing;
      const member = Object.assign(newElement("unknown", undefined, step), { name, isDefinition: true });
      this.problems.set(member, problem);
      return member;
    }
    const isScalars = namespace.kind === "library" && namespace.name === SCALAR_PACKAGE;
    const sources = this.#sourcesOf([namespace]);
    const isOpen = sources.some(
      ({ kind, name: own }) => kind === "library" && (own !== SCALAR_PACKAGE || SCALAR_TYPES.has(name)),
    );
    const nearest = this.#nearestIn(sources, name, isScalars ? SCALAR_TYPES : [], {});
    const isOfLibrary = isOpen && (!isSlip(name, nearest) || SCALAR_TYPES.has(name));
    if (isOfLibrary || (isInherited(name) && !isPackage(namespace))) return this.fromLibrary(name, step);
    const what = `${quote(qualifiedName(namespace))} has no member ${quote(name)}.`;
    return this.#unknown(name, step, what, nearest, sources, purpose);
  }

  #nearestIn(
    sources: readonly Element[],
    name: string,
    more: Iterable<string>,
    { fits, skips }: Purpose,
  ): string | undefined {
    const { scopes } = this;
    const isMeant = (element: Element): boolean => !skips?.(element) && (fits?.(element) ?? true);
    this.#visible = function* () {
      for (const source of sources)
        for (const [each, members] of scopes.membersOf(source)) if (scopes.meant(members).some(isMeant)) yield each;
      yield* more;
    };
    return this.#nearest(name);
  }

  fromLibrary(name: string, place: Place): Element {
    const element =
      this.#library.get(name) ?? Object.assign(newElement("library", undefined, place), { name, isDefinition: true });
    this.#library.set(name, element);
    return element;
  }

  /** `missing` is the first name of the reference that was not found, in `sources` or around them. */
  #unknown(
    name: string,
    missing: Place & { name: string },
    what: string,
    nearest: string | undefined,
    sources: readonly Element[],
    { isOptional, isLocal, advice: own = "Declare it, or import it." }: Purpose,
  ): Element {
    const element = Object.assign(newElement("unknown", undefined, missing), { name, isDefinition: true });
    const causes = sources.flatMap((source) => this.problems.get(source) ?? []);
    const isPlain = isSlip(missing.name, nearest) || Boolean(isLocal && nearest && causes.length === 0);
    const isError = !(isOptional || causes.length > 0) || isPlain;
    const origin = causes[0] ? ` It may come from ${quote(causes[0].name)}.` : "";
    const advice = isError ? ` ${own}` : `${origin} What depends on it is opaque or left out.`;
    const message = what + (isError && nearest ? "" : advice) + hintAt(nearest);
    this.problems.set(element, {
      place: missing,
      code: "dangling-reference",
      message,
      isError,
      name: missing.name,
      isSlip: isPlain,
      causes,
    });
    return element;
  }
}

function mayComeFromLibrary(sources: readonly Element[], { use }: Purpose): boolean {
  return sources.some(({ kind, name = "" }) => {
    const offered = kind === "library" && LIBRARY_PACKAGES.get(name);
    return offered && use && (offered === "any" || offered === use || (offered === "data" && use === "call"));
  });
}
