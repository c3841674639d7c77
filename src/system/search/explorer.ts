import type { System } from "../system.ts";
import { loneSystem } from "../system.ts";
import type { SystemPart } from "../system-part.ts";
import { Budget } from "./budget.ts";
import { Influence } from "./influence.ts";
import type { ExploreLimits } from "./limits.ts";
import { Space } from "./space.ts";

/** Holds what the searches of one question share: their limits, their time, and the last space. */
export class Explorer {
  readonly system: System;
  readonly influence: Influence;
  readonly limits: ExploreLimits;
  readonly #deadline: number;
  #last?: Space;

  constructor(system: System, limits: ExploreLimits) {
    this.system = system;
    this.influence = new Influence(system);
    this.limits = limits;
    this.#deadline = performance.now() + limits.seconds * 1000;
  }

  /** The space of a cone. Only the last is kept, so that memory stays within the limit. */
  spaceOf(cone: readonly SystemPart[]): Space {
    const known = this.#last?.parts;
    if (known?.length !== cone.length || known.some((part, index) => part !== cone[index])) this.#last = undefined;
    this.#last ??= new Space(this.system, cone, new Budget(this.limits, this.#deadline));
    return this.#last;
  }

  /** The space of one of the system's machines by itself, as far as it goes within these many configurations. */
  spaceAlone(part: SystemPart, most: number): Space {
    const alone = loneSystem(part);
    const configurations = Math.min(most, this.limits.configurations);
    return new Space(alone, alone.parts, new Budget({ ...this.limits, configurations }, this.#deadline));
  }
}
