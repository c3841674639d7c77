import type { FlowNode } from "../model/flow-graph.ts";
import type { ChartState, ChartTransition } from "./chart.ts";
import type { Configuration } from "./configuration.ts";

/** An event that a machine has given itself. */
export interface Raised {
  event: string;
  /** It was sent and not raised, and so waits until no raised event is left. */
  isSent?: boolean;
  /** It says that the action has failed. */
  isFailure?: boolean;
  /** Where the context keeps its data. Absent for the end of a state. */
  place?: number;
}

/**
 * All that a step asks of the world around the machine. The step decides what comes next from these answers alone, so
 * whoever gives the same answers again knows what it will do.
 */
export interface Context {
  /** `active` gives the states that were active when the current microstep began. A guard that fails gives what it raises. */
  holds(guard: string, transition: ChartTransition, active: () => readonly ChartState[]): boolean | Raised;
  /** Runs an action, and returns what it has raised. `active` gives the states that are active at this moment. */
  run(action: FlowNode, active: () => readonly ChartState[]): readonly Raised[];
  /** The state's entry actions have just run. */
  hasEntered?(state: ChartState): void;
  /** How many of the actions that have run so far have assigned. Only `restsOnceUnchanged` has them counted. */
  assignments(): number;
  /** Whether an input comes before this event, which the machine has sent itself. The step then ends. */
  isOvertaken(sent: Raised): boolean;
  /** The machine is about to be offered this event. */
  offer(raised: Raised): void;
  /**
   * Is asked before each microstep after the first, and says whether the step is to be cut off there. `waiting` is
   * absent where too many events wait to list them. `taken` counts the events that the step has taken from its queue.
   */
  mustStop(configuration: Configuration, waiting: (() => Raised[]) | undefined, taken: number): boolean;
}

/** Whether all of a transition's guards hold. */
export type Holds = (transition: ChartTransition) => boolean;
