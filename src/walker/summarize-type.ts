import type { PartInstance, TypeDefinition } from "../model/bundle.ts";
import { type Statement, statementsIn } from "../model/code/tree.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { encodeType } from "../model/encoding.ts";
import { contentHash } from "../model/ids.ts";
import { drawnTargets, type Machine } from "../model/machine.ts";
import type { ResolvedType } from "../model/resolve-type.ts";
import { type Way, wayOf } from "../model/same-as.ts";

/** What the outline needs to know of a type. The rest stays one text, which costs the collector nothing to keep. */
export interface TypeSummary extends Pick<TypeDefinition, "label" | "anchor" | "ports" | "edges"> {
  hash: string;
  /** The form in which the type is hashed and stored. */
  text: string;
  /** How many records one part of this type has, item flows aside. */
  size: number;
  /** How many variables it has, if any. */
  variables?: number;
  /** Where those lead that are only other names, if any. */
  ways?: Way[];
  has_states: boolean;
  has_actions: boolean;
  /** It has a condition or statements, or sends from a part below it. */
  has_code?: boolean;
  sets_below?: boolean;
  /** It declares, allocates or verifies a requirement. */
  names_requirements?: boolean;
  diagnostics: Diagnostic[];
}

export interface SummarizedBundle {
  /** By name. */
  types: Map<string, TypeSummary>;
  root: PartInstance;
}

export function summarizeType(type: TypeDefinition, { machine, flow, diagnostics }: ResolvedType): TypeSummary {
  // Copied, since a parser's strings may be slices that keep the whole upload in memory.
  const [label, anchor, ports, edges] = JSON.parse(JSON.stringify([type.label, type.anchor, type.ports, type.edges]));
  const ways = type.variables?.flatMap(({ same_as }) => (same_as ? wayOf(same_as) : []));
  const text = encodeType(type);
  const arrows = machine.transitions.reduce((sum, transition) => sum + drawnTargets(transition).length, 0);
  return {
    label: label ?? undefined,
    anchor: anchor ?? undefined,
    ports,
    edges,
    hash: contentHash(text),
    text,
    size: machine.states.length + arrows + flow.nodes.length + flow.edges.size,
    variables: machine.variables.size || undefined,
    ways: ways?.length ? JSON.parse(JSON.stringify(ways)) : undefined,
    has_states: machine.states.length > 0,
    has_actions: flow.nodes.length > 0,
    has_code:
      machine.rules.length + machine.statements.size + machine.formulas.size + machine.delays.size > 0 ||
      [...machine.guards.values(), ...machine.transitionGuards].some(({ condition }) => condition) ||
      type.actions.some(({ emits }) => emits?.some(({ part }) => part)),
    sets_below:
      type.states.some(({ invokes }) => invokes?.some(({ part }) => part)) ||
      [...machine.statements.values()]
        .flatMap(({ tree }) => statementsIn(tree))
        .some((each) => reachesDown(each, machine)) ||
      undefined,
    names_requirements:
      type.requirements !== undefined ||
      type.allocations !== undefined ||
      type.constraints !== undefined ||
      [...type.scenarios, ...(type.rules ?? [])].some(({ verifies }) => verifies),
    diagnostics,
  };
}

function reachesDown(statement: Statement, { variables }: Machine): boolean {
  if (statement.op === "enter") return statement.target.op === "==";
  if (statement.op === "send") return statement.isDirect === true && statement.part.length > 0;
  return (
    statement.op === "assign" && statement.target.op === "name" && !variables.has(statement.target.names.join("."))
  );
}
