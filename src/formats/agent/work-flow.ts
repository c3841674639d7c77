import type { Path } from "../../model/diagnostic.ts";
import type { Translation } from "../translation.ts";

export interface Branch {
  guard: string;
  to: string;
}

export function atMost(count: number, noun: string): string {
  return `at most ${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The flow inside the action that stands for a state's work. Each method that adds a node returns its name. Names hold
 * the state's whole path and the node's role, so none can clash. Labels are what a view shows.
 */
export class WorkFlow {
  readonly at: Path;
  readonly #type: Translation<Path>;
  readonly #parent: string;
  readonly #uses = new Map<string, number>();

  constructor(type: Translation<Path>, statePath: readonly string[], at: Path) {
    this.at = at;
    this.#type = type;
    this.#parent = JSON.stringify(statePath);
    type.add("actions", at, { name: this.#parent, label: statePath.at(-1) });
  }

  #node(role: string, label: string): { name: string; label: string; parent_action: string } {
    return { name: `${this.#parent} ${role}`, label, parent_action: this.#parent };
  }

  action(role: string, label: string): string {
    const node = this.#node(role, label);
    this.#type.add("actions", this.at, node);
    return node.name;
  }

  /** An agent that is called twice is two actions. */
  agent(id: string): string {
    const use = (this.#uses.get(id) ?? 0) + 1;
    this.#uses.set(id, use);
    return this.action(`agent ${use} ${id}`, id);
  }

  agentIds(): string[] {
    return [...this.#uses.keys()];
  }

  merge(role: string, label: string): string {
    const node = this.#node(role, label);
    this.#type.add("merges", this.at, node);
    return node.name;
  }

  decision(role: string, label: string, branches: Branch[], otherwise?: string): string {
    const node = this.#node(role, label);
    this.#type.add("decisions", this.at, { ...node, branches, default: otherwise });
    return node.name;
  }

  fork(label: string, branches: readonly string[], doc?: string): void {
    const node = this.#node("fork", label);
    this.#type.add("fork_joins", this.at, { ...node, branches: branches.map((step) => [step]), doc });
  }

  /** The work starts at the first of these steps. */
  sequence(steps: string[]): void {
    this.#type.add("sequences", this.at, { name: this.#parent, steps });
  }

  /** Unlike a sequence, a chain is given no start and no done of its own. */
  chain(steps: readonly string[], guard?: string): void {
    for (const [index, to] of steps.slice(1).entries())
      this.#type.add("successions", this.at, { from: steps[index], to, guard });
  }
}
