import { asPlainName } from "../../../model/code/tokens.ts";
import { closure } from "../../../model/collections.ts";
import { Slot } from "../../ecmascript/slots.ts";

/** `a = a.next` would make members without end. */
const DEEPEST = 5;

/** The context, an event's data, or a member of one at any depth. Its members are those that the code names. */
export class Holder extends Slot {
  readonly members = new Map<string, Holder>();
  readonly isEventData: boolean;
  readonly holds = new Set<"plain values" | "objects" | "lists">();
  /** Those that were given an object from this one, or that gave it one. */
  readonly aliases = new Set<Holder>();
  readonly #names = new Set<string>();
  readonly #place?: { parent: Holder; key: string };

  constructor(names: string[], isEventData: boolean, place?: { parent: Holder; key: string }) {
    super(names, isEventData);
    this.isEventData = isEventData;
    this.#place = place;
  }

  override get progress(): number {
    return super.progress + this.holds.size + this.aliases.size;
  }

  /** The members of null are null too. */
  override get mayBeAbsent(): boolean {
    return super.mayBeAbsent || (this.#place?.parent.mayBeAbsent ?? false);
  }

  /** An object that is always there needs no value of its own, and that of an event has none. */
  get hasValue(): boolean {
    if (!this.holdsObjects) return true;
    return (
      !this.isEventData && (super.mayBeAbsent || this.isLoose || this.holds.has("plain values") || !!this.distrust)
    );
  }

  get holdsObjects(): boolean {
    return this.holds.has("objects") || this.holds.has("lists");
  }

  /** The keys that lead to it. */
  get path(): string[] {
    return this.#place ? [...this.#place.parent.path, this.#place.key] : [];
  }

  /** Nothing for what is not followed: a list's items, and what lies too deep. */
  member(key: string): Holder | undefined {
    if (this.leaf.names.length > DEEPEST || (this.holds.has("lists") && key !== "length")) return undefined;
    const member = this.members.get(key) ?? this.#newMember(key);
    member.distrust ??= this.distrust;
    return member;
  }

  #newMember(key: string): Holder {
    let name = asPlainName(key);
    while (this.#names.has(name)) name += "_";
    this.#names.add(name);
    const member = new Holder([...this.leaf.names, name], this.isEventData, { parent: this, key });
    this.members.set(key, member);
    return member;
  }

  /** At any depth, each before its own members. */
  below(): Holder[] {
    return [...this.members.values()].flatMap((member) => [member, ...member.below()]);
  }

  /** Those that may hold the very object that this one holds, itself among them. */
  sharing(): Holder[] {
    const { parent, key = "" } = this.#place ?? {};
    const inShared = parent?.sharing().flatMap(({ members }) => members.get(key) ?? []) ?? [this];
    return [...closure(inShared, ({ aliases }) => aliases)];
  }
}
