import type { ChartState } from "../statechart/chart.ts";
import { behaviorOf } from "./behavior.ts";
import { type Cause, notKnown } from "./causes.ts";
import { hasMachine, quotePart, type SystemPart } from "./system-part.ts";

/** A part that runs only while a state of the part above it is active. */
export interface Invocation {
  state: ChartState;
  part: SystemPart;
  /** What the part above is offered once this one has ended. */
  endEvent?: string;
  /** Set where the two have more to do with each other than is followed. No run that needs the part is then certain. */
  cause?: Cause;
}

/** The parts that this one's states invoke. Only a machine that can stop is run in this way. */
export function invocationsOf(owner: SystemPart): Invocation[] {
  const { children, type } = owner;
  if (children.size === 0 || !type.states.some(({ invokes }) => invokes)) return [];
  return behaviorOf(owner).chart.states.flatMap((state) => {
    const { node } = state;
    return (node?.definition.invokes ?? []).flatMap(({ part: name = "", end_event: endEvent, opaque }) => {
      const part = children.get(name);
      if (!node || !part || !hasMachine(part) || !behaviorOf(part).chart.semantics.exitsAtEnd) return [];
      const at = ["states", type.states.indexOf(node.definition)];
      const origin = { part: owner, subject: `The run of the invoked machine ${quotePart(part)}`, at };
      return { state, part, endEvent, cause: opaque === undefined ? undefined : notKnown(origin, opaque) };
    });
  });
}

/** How a step names the question whether a part with a `cause` runs as its machine says. */
export function runsName({ part }: Invocation): string {
  return `${part.name} runs`;
}
