import { append, closure } from "../../../../model/collections.ts";
import { type Element, is, isPackage } from "../syntax/element.ts";

const NONE: readonly Element[] = [];

/** The names that each namespace declares and imports. An alias and an import count once they have a target. */
export class Scopes {
  /** By name, the top-level elements of all files. */
  readonly globals = new Map<string, Element[]>();
  readonly #targets = new Map<Element, readonly Element[]>();
  readonly #own = new Map<Element, Map<string, Element[]>>();
  /** For each namespace, those whose members it imports: first as it sees them itself, and then as others do. */
  readonly #imported = [new Map<Element, Element[]>(), new Map<Element, Element[]>()] as const;

  constructor(files: readonly Element[]) {
    for (const file of files)
      for (const [name, members] of this.membersOf(file))
        for (const member of members) if (member.kind !== "import") append(this.globals, name, member);
  }

  link(importOrAlias: Element, targets: readonly Element[]): void {
    this.#targets.set(importOrAlias, targets);
    for (const known of this.#imported) if (known.size > 0) known.clear();
  }

  targetsOf(importOrAlias: Element): readonly Element[] {
    return this.#targets.get(importOrAlias) ?? NONE;
  }

  /** By name, the members, with the aliases and the imports of single names. */
  membersOf(namespace: Element): ReadonlyMap<string, Element[]> {
    let byName = this.#own.get(namespace);
    if (byName) return byName;
    byName = new Map();
    for (const member of namespace.members.map(withPayload)) {
      const isSingleImport = member.kind === "import" && member.details.reach !== "members";
      const name = isSingleImport ? member.references?.steps.at(-1)?.name : member.name;
      if (name !== undefined) append(byName, name, member);
      if (member.shortName !== undefined && member.shortName !== name) append(byName, member.shortName, member);
    }
    this.#own.set(namespace, byName);
    return byName;
  }

  /** What the namespace itself has under this name. From outside, a private import is not seen. */
  declared(namespace: Element, name: string, isFromOutside: boolean): readonly Element[] {
    const members = namespace.members.length > 0 && this.membersOf(namespace).get(name);
    return members ? this.meant(members, isFromOutside) : NONE;
  }

  /** The members, with each alias and import replaced by its targets. */
  meant(members: readonly Element[], isFromOutside = false): readonly Element[] {
    if (members.every(({ kind }) => kind !== "import" && kind !== "alias")) return members;
    return members.flatMap((member) => {
      if (member.kind === "import" && isFromOutside && is(member, "private")) return NONE;
      return member.kind === "import" || member.kind === "alias" ? this.targetsOf(member) : member;
    });
  }

  /** What the namespace has under this name by `import …::*`. */
  imported(namespace: Element, name: string, isFromOutside: boolean): readonly Element[] {
    if (!namespace.hasWildcards) return NONE;
    const found: Element[] = [];
    for (const source of this.sourcesOf(namespace, isFromOutside))
      for (const member of this.declared(source, name, true)) found.push(member);
    // What is private is seen only where nothing else is, since `import all` can name it.
    return found.length > 1 ? found.sort((a, b) => Number(is(a, "private")) - Number(is(b, "private"))) : found;
  }

  /** The namespaces whose members this one imports, also by way of others. Packages may import each other. */
  sourcesOf(namespace: Element, isFromOutside: boolean): readonly Element[] {
    if (!namespace.hasWildcards) return NONE;
    const known = this.#imported[isFromOutside ? 1 : 0];
    const sources = known.get(namespace) ?? [
      ...closure(this.#directSources(namespace, isFromOutside), (source) => this.#directSources(source, true)),
    ];
    known.set(namespace, sources);
    return sources;
  }

  #wildcardsOf(namespace: Element): Element[] {
    return namespace.hasWildcards ? namespace.members.filter(({ details }) => details.reach) : [];
  }

  #directSources(namespace: Element, onlyPublic: boolean): Element[] {
    const inner = ({ members }: Element): Element[] =>
      members.filter((member) => isPackage(member) || member.members.length > 0);
    return this.#wildcardsOf(namespace).flatMap((each) => {
      if (onlyPublic && is(each, "private")) return NONE;
      return each.details.reach === "recursive" ? [...closure(this.targetsOf(each), inner)] : this.targetsOf(each);
    });
  }
}

/** What an `accept` without a name takes is known beside it, as in a transition's guard. */
function withPayload(member: Element): Element {
  return (member.kind === "accept" && member.name === undefined && member.members[0]) || member;
}
