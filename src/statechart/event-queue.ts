import type { Raised } from "./context.ts";

/** To list a longer queue at each microstep would cost the square of its length. */
const LONGEST_LISTED = 100;

/** SCXML's internal queue, and behind it what the machine has sent to its own external one. */
export class EventQueue {
  readonly #raised = new Line();
  readonly #sent = new Line();
  readonly #hears: (event: string) => boolean;

  constructor(hears: (event: string) => boolean) {
    this.#hears = hears;
  }

  get length(): number {
    return this.#raised.length + this.#sent.length;
  }

  get taken(): number {
    return this.#raised.taken + this.#sent.taken;
  }

  get isShort(): boolean {
    return this.length <= LONGEST_LISTED;
  }

  /** One that nothing takes is dropped at once. In a loop such events would pile up, and hide that it has come round. */
  add(raised: Raised): void {
    if (this.#hears(raised.event)) (raised.isSent ? this.#sent : this.#raised).events.push(raised);
  }

  take(): Raised | undefined {
    const line = this.#raised.length > 0 ? this.#raised : this.#sent;
    return line.length > 0 ? line.events[line.taken++] : undefined;
  }

  list(): Raised[] {
    return [this.#raised, this.#sent].flatMap(({ events, taken }) => events.slice(taken));
  }
}

class Line {
  readonly events: Raised[] = [];
  taken = 0;

  get length(): number {
    return this.events.length - this.taken;
  }
}
