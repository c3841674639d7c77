import { groupBy, required } from "../../model/collections.ts";
import { FRESH } from "../running/timer-slots.ts";
import type { Space } from "./space.ts";
import type { Move, Sink } from "./transition-system.ts";

/** What a step is, apart from its ends. */
export interface Label {
  input: number;
  isCertain: boolean;
  /** The indexes of the clocks that it starts, and of the monitor's marks that it sets. */
  started: number[];
  marks: number[];
}

const BYTES_AN_EDGE = 32;
const NO_WAY = -1;

/** The steps that a search has taken from some of its configurations. An edge is a number. */
export class StepGraph {
  /** The configurations whose steps it has, in the order of the search. */
  readonly nodes: number[] = [];
  /** By edge. A target that the search has had no room for is -1. */
  readonly targets: number[] = [];
  readonly labels: Label[] = [];
  /** By configuration, its first edge. They end where those of the next begin. */
  readonly firsts: Int32Array;
  readonly #space: Space;
  readonly #known = new Map<string | number, Label>();

  /** It has fewer nodes than `isWithin` names only if the search's budget has run out. */
  constructor(space: Space, isWithin: (here: Int32Array) => boolean) {
    const { search, moves } = space;
    const { budget, system } = search;
    this.#space = space;
    this.firsts = new Int32Array(search.count + 1);
    let input = 0;
    const sink: Sink = {
      add: (there, isCertain) => {
        this.targets.push(search.indexOf(there));
        this.labels.push(this.#labelOf(input, isCertain));
      },
    };
    let index = 0;
    for (; index < search.expanded && !budget.isOutOfTime; index++) {
      if (index % 1024 === 0 && !budget.hasRoomFor(BYTES_AN_EDGE * this.targets.length)) break;
      const here = search.select(index);
      this.firsts[index] = this.targets.length;
      if (!isWithin(here) || moves.endsAt(here)) continue;
      this.nodes.push(index);
      for (input = 0; input < system.inputs; input++) system.successors(here, input, sink);
      budget.spend(system.inputs);
    }
    this.firsts.fill(this.targets.length, index);
  }

  edgesOf(node: number): number[] {
    const edges: number[] = [];
    for (let edge = this.firsts[node] as number; edge < (this.firsts[node + 1] as number); edge++) edges.push(edge);
    return edges;
  }

  target(edge: number): number {
    return this.targets[edge] as number;
  }

  label(edge: number): Label {
    return this.labels[edge] as Label;
  }

  /** By configuration, the edges that lead to it, each with its source. */
  edgesInto(edgesOf = (node: number) => this.edgesOf(node)): Map<number, [source: number, edge: number][]> {
    const edges = this.nodes.flatMap((node) => edgesOf(node).map((edge): [number, number] => [node, edge]));
    return groupBy(edges, ([, edge]) => this.target(edge));
  }

  /** For each node from which these edges lead out of the graph, how many that takes. */
  distancesOut(edgesOf?: (node: number) => number[]): (node: number) => number | undefined {
    const into = this.edgesInto(edgesOf);
    const distances = new Int32Array(this.firsts.length);
    for (const node of this.nodes) distances[node] = NO_WAY;
    const queue = [...into.keys()].filter((node) => !distances[node]);
    for (const node of queue) {
      for (const [source] of into.get(node) ?? []) {
        if (distances[source] !== NO_WAY) continue;
        distances[source] = 1 + (distances[node] ?? 0);
        queue.push(source);
      }
    }
    return (node) => (distances[node] === NO_WAY ? undefined : (distances[node] ?? 0));
  }

  moveOf(node: number, edge: number): Move {
    const { search, timed, moves } = this.#space;
    const { input } = this.label(edge);
    const here = search.select(node).slice();
    if (!timed) return moves.moveTo(here, input, search.select(this.target(edge)).slice());
    const place = this.edgesOf(node).filter((each) => each < edge && this.label(each).input === input).length;
    return timed.moveOf(here, input, place);
  }

  #labelOf(input: number, isCertain: boolean): Label {
    const { codes = [], inUse = [], marks: flags = [] } = this.#space.timed ?? {};
    const started = inUse.filter((index) => (codes[index] as number) & FRESH);
    const marks = flags.flatMap((flag, index) => (flag ? index : []));
    const plain = 2 * input + Number(isCertain);
    const key = started.length + marks.length > 0 ? `${plain} ${started} ${marks}` : plain;
    if (!this.#known.has(key)) this.#known.set(key, { input, isCertain, started, marks });
    return required(this.#known, key);
  }
}
