import { groupBy } from "../model/collections.ts";
import { showBounds, showValue } from "../model/values.ts";
import type { ChangeType } from "../records/change.ts";
import type {
  FlowViewData,
  ItemFlowData,
  Provenance,
  StateData,
  SuccessionData,
  TransitionData,
  VariableData,
} from "../records/views.ts";

// What is written on a picture, in whichever format. `text` makes users' words safe for that format.

type Escape = (text: string) => string;

/** A change is marked by a sign as well as by colour and line. */
export const CHANGE_MARKS: Record<ChangeType, { sign: string; colour: string; fill: string }> = {
  created: { sign: "+", colour: "#116329", fill: "#dafbe1" },
  updated: { sign: "~", colour: "#8a4600", fill: "#fff1cc" },
  deleted: { sign: "−", colour: "#b3122a", fill: "#ffebe9" },
};

export function signed(text: string, change?: ChangeType): string {
  return change ? `${CHANGE_MARKS[change].sign} ${text}`.trimEnd() : text;
}

/** The pieces of `trigger [guard] / effect {kind, origin, priority N}` */
export function transitionLabel(
  {
    trigger,
    trigger_text = trigger,
    guard,
    condition = guard,
    effect,
    origin,
    priority,
    kind,
    targets,
  }: Omit<TransitionData, "id" | "source" | "target">,
  text: Escape,
): string[] {
  const tags = [
    kind,
    targets && "together",
    origin !== "declared" && origin,
    priority !== undefined && `priority ${priority}`,
  ]
    .filter(Boolean)
    .join(", ");
  return [
    text(trigger_text),
    condition && `[${text(condition)}]`,
    effect && `/ ${text(effect)}`,
    tags && `{${tags}}`,
  ].filter(Boolean);
}

export type InitialArrowData = NonNullable<StateData["initial_arrows"]>[number];

export function initialArrowsTo({ initial_arrows, is_initial, parent_state }: StateData): InitialArrowData[] {
  return initial_arrows ?? (is_initial ? [{ parent_state, label: "", guard: "", effect: "" }] : []);
}

export function initialLabel({ label, guard, effect }: InitialArrowData, text: Escape): string[] {
  return transitionLabel({ trigger: label, guard, effect }, text);
}

export function successionLabel({ guard, label }: SuccessionData): string {
  return [guard && `[${guard}]`, label].filter(Boolean).join(" ");
}

/** The branches that are taken when no guard holds: each decision's one plain branch among guarded ones. */
export function defaultBranches({ control_nodes, successions }: FlowViewData): Set<SuccessionData> {
  const leaving = groupBy(successions, (edge) => edge.source);
  const decisions = control_nodes.filter((node) => node.node_type === "decision");
  // A comparison holds the branches of two revisions, and each is judged by itself.
  return new Set(
    decisions.flatMap(({ id }) =>
      ["created", "deleted"].flatMap((absent) => {
        const branches = leaving.get(id)?.filter(({ change }) => change !== absent) ?? [];
        const plain = branches.filter(({ guard }) => !guard);
        return plain.length === 1 && branches.length > 1 && !plain[0]?.label ? plain : [];
      }),
    ),
  );
}

export function itemLabel({ item_kind, inferred }: Pick<ItemFlowData, "item_kind" | "inferred">): string {
  return inferred ? `${item_kind} (inferred)` : item_kind;
}

/** `entry / x`, `do / y`, `exit / z` */
export function stateActions(state: StateData, text: (action: string, sets?: string[]) => string): string[] {
  return (["entry", "do", "exit"] as const).flatMap((when) => {
    const action = state[`${when}_action`];
    return action ? [`${when} / ${text(action, when === "do" ? undefined : state[`${when}_sets`])}`] : [];
  });
}

/** A label, and below it what its actions set. An assignment of SysML that has no name is its own label. */
export function withSets(label: string, sets: readonly string[] = []): string {
  const unspaced = (text: string): string => text.replace(/\s/g, "");
  const said = label.split(/[,;]\s|(?:^|\s)\/ (?=assign )/).map(unspaced);
  return [label, ...sets.filter((set) => !said.includes(unspaced(`assign ${set}`)))].join("\n");
}

/** `tries = 0 (0 to 5)`, or `external signal (0 to 100 dB)` */
export function variableLabel(variable: VariableData): string {
  const { name, type, initial, unit, external } = variable;
  const measured = (text: string): string => [text, unit].filter(Boolean).join(" ");
  const bounds = showBounds(variable);
  const start = initial === undefined ? "" : ` = ${measured(showValue(initial))}`;
  const holds = start ? bounds : bounds ? measured(bounds) : [type, unit].filter(Boolean).join(" in ");
  return `${external ? "external " : ""}${name}${start}${holds && ` (${holds})`}`;
}

const MOST_VARIABLES = 20;

/** A line for each of one part's variables. Where not all fit, those that have changed come first. */
export function variableLines(variables: readonly VariableData[]): string[] {
  const lineOf = (variable: VariableData): string => signed(variableLabel(variable), variable.change);
  if (variables.length <= MOST_VARIABLES) return variables.map(lineOf);
  const changedFirst = variables.toSorted((a, b) => Number(!a.change) - Number(!b.change));
  return [...changedFirst.slice(0, MOST_VARIABLES).map(lineOf), `and ${variables.length - MOST_VARIABLES} more`];
}

/** Returns a function that gives each id a short name of its own, so that no user's text is ever an identifier. */
export function shortNames(prefix: string): (id: string) => string {
  const names = new Map<string, string>();
  return (id) => {
    const name = names.get(id) ?? `${prefix}${names.size + 1}`;
    names.set(id, name);
    return name;
  };
}

/** What stands below a title: the model and the revisions shown. */
export function provenanceNotes({ model, revision, compared_with }: Provenance & { compared_with?: number }): string[] {
  if (model === null) return [];
  const pieces = [
    `model ${model}`,
    revision !== null && `revision ${revision}`,
    compared_with !== undefined && `compared with revision ${compared_with}`,
  ];
  return [pieces.filter(Boolean).join(", ")];
}
