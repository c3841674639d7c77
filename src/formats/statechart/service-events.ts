import { DONE_EVENT, type SemanticsName } from "../../model/bundle.ts";
import type { Machine } from "../../model/machine.ts";
import { semanticsNamed } from "../../statechart/semantics.ts";
import { DONE_STATE, SERVICE_EVENTS } from "../xstate/event-names.ts";

export type ChartFormat = Extract<SemanticsName, "scxml" | "xstate">;

/** What the events and their fields are called in the other format. */
export interface Renaming {
  event(name: string): string;
  field(name: string): string;
}

/**
 * How an invoked service's events start in each format. XState holds their data in a `field`. SCXML leaves the error's
 * name to the platform, and this one is that of XState 4.
 */
const SERVICES = [
  { scxml: "done.invoke.", xstate: SERVICE_EVENTS.onDone, field: "output" },
  { scxml: "error.platform.", xstate: SERVICE_EVENTS.onError, field: "error" },
];

/** Gives a machine's events the names under which `format` raises them. */
export class EventNames {
  readonly #format: ChartFormat;
  readonly #semantics: SemanticsName;
  readonly #services: { from: string; to: string; field: string }[];
  /** The starts of the events that change their names, to which those of states' ends belong. */
  readonly #starts: { from: string; to: string }[];

  constructor({ states, semantics }: Machine, format: ChartFormat) {
    this.#format = format;
    this.#semantics = semantics;
    const hasServices = semantics !== format && states.some(({ definition }) => definition.invokes?.length);
    this.#services = (hasServices ? SERVICES : []).map(({ scxml, xstate, field }) =>
      format === "scxml" ? { from: xstate, to: scxml, field } : { from: scxml, to: xstate, field },
    );
    const hasEnds = format === "xstate" && states.some(({ kind, parent }) => kind === "final" && parent);
    this.#starts = [...this.#services, ...(hasEnds ? [{ from: DONE_EVENT, to: DONE_STATE }] : [])];
  }

  /** What a transition must take there in order to take all that this descriptor stands for here. */
  descriptors(descriptor: string): string[] {
    const { matching } = semanticsNamed(this.#semantics);
    const isWide = matching === "prefix" || (matching === "wildcard" && descriptor.endsWith(".*"));
    const stem = `${descriptor.replace(/\.?\*?$/, "")}.`;
    const covered = isWide ? this.#starts.filter(({ from }) => from.startsWith(stem)) : [];
    if (covered.length === 0) return [this.#event(descriptor)];
    return [descriptor, ...covered.map(({ to }) => `${to}*`)];
  }

  /** For the code of a transition on these events, or with none, for code that can run on any. */
  renamingOn(events: readonly string[]): Renaming {
    const service = this.#services.find(
      ({ from }) => events.length > 0 && events.every((each) => `${each}.`.startsWith(from)),
    );
    const field = (name: string): string => {
      if (!service) return name;
      if (this.#format === "xstate") return name ? `${service.field}.${name}` : service.field;
      return `${name}.`.startsWith(`${service.field}.`) ? name.slice(service.field.length + 1) : name;
    };
    return { event: (name) => this.#event(name), field };
  }

  #event(name: string): string {
    const service = this.#services.find(({ from }) => name.startsWith(from));
    return service ? service.to + name.slice(service.from.length) : name;
  }
}
