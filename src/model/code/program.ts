import type { Emission } from "../bundle.ts";
import type { FlowNode } from "../flow-graph.ts";
import type { Guard, Machine } from "../machine.ts";
import { type Expression, joined, type Send, type Statement, sendsIn } from "./tree.ts";

// An action's short forms, `raises`, `emits`, `repeats` and `unknown_sends`, become statements here and nowhere else.

/** In the place of a digest, for code that an earlier release left out when it read a file. */
export const NOT_READ = "not read";

/** Why a guard or an action is opaque that has a digest of its code, and no program. */
export function whyUnread(code: string): string {
  return code === NOT_READ
    ? "an earlier release stored the model without its code. Upload the file again"
    : "the bundle has only a digest of its code. Export the model again";
}

/** All that an action does. `own` are the statements of its `do`, bound or not. */
export function programOf({ semantics }: Machine, node: FlowNode, own: Statement[] | undefined): Statement[] {
  const { raises = [], unknown_sends, code } = node.action ?? {};
  const unread =
    code !== undefined && !own ? whyUnread(code) : unknown_sends && `${unknown_sends}. List what it sends in \`emits\``;
  return [
    ...raises.map((event): Statement => ({ op: "raise", event, data: [] })),
    // tg-model changes the state first, and delivers each item in the middle of the effect.
    ...(semantics === "tg-model" && own?.length ? [{ op: "at-rest", body: own } as const] : (own ?? [])),
    ...sendingOf(node),
    ...(unread ? [{ op: "opaque", cause: unread } as const] : []),
  ];
}

/** What an action may send, whichever parts there are. */
export function sendsOfAction({ statements }: Machine, node: FlowNode): Send[] {
  return [...sendsIn(statements.get(node)?.tree ?? []), ...(node.action?.emits ?? []).map(sendOf)];
}

/** For each of the action's `emits`, the name of the guard that a plain `maybe` gets. */
function maybeNames({ name, action }: FlowNode): (string | undefined)[] {
  const counts = new Map<string, number>();
  return (action?.emits ?? []).map(({ maybe, item_kind, if: wanted, unless }) => {
    if (!maybe || wanted?.length || unless?.length) return undefined;
    const count = (counts.get(item_kind) ?? 0) + 1;
    counts.set(item_kind, count);
    return `${name} sends ${item_kind}${count > 1 ? ` (${count})` : ""}`;
  });
}

const repeatsName = ({ name }: FlowNode): string => `${name} repeats`;

/** The guards that stand for what an action's short forms leave open. */
export function guardsOfSends(node: FlowNode): Guard[] {
  const { emits, repeats, code } = node.action ?? {};
  if (!emits?.some(({ maybe }) => maybe)) return [];
  const unread =
    code === undefined
      ? undefined
      : "the action's code decides it. Say which guards do with `if` and `unless` in `emits`";
  const guards = maybeNames(node).flatMap((name): Guard | [] => (name ? { name, at: node.at, unread } : []));
  return repeats ? [...guards, { name: repeatsName(node), at: node.at, unread, assumed: false }] : guards;
}

/** A guard is read once, when the first item that it decides is due. So it sees what the earlier ones have done. */
function sendingOf(node: FlowNode): Statement[] {
  const { emits = [], repeats } = node.action ?? {};
  if (emits.every((each) => !each.maybe && !each.if && !each.unless)) return emits.map(sendOf);
  const maybes = maybeNames(node);
  const read = new Set<string>();
  const body: Statement[] = [];
  const repeated: Statement[] = [];
  for (const [index, emission] of emits.entries()) {
    const { if: wanted = [], unless = [] } = emission;
    for (const name of [...wanted, ...unless].filter((each) => !read.has(each) && read.add(each)))
      body.push({ op: "let", name, value: { op: "guard", name } });
    const sendIf = (op: "local" | "guard"): Statement => {
      const tests = [
        ...[maybes[index] ?? []].flat().map((name): Expression => ({ op: "guard", name })),
        ...wanted.map((name): Expression => ({ op, name })),
        ...unless.map((name): Expression => ({ op: "not", operands: [{ op, name }] })),
      ];
      const send = sendOf(emission);
      return tests.length > 0 ? { op: "if", condition: joined("and", tests), then: [send], otherwise: [] } : send;
    };
    body.push(sendIf("local"));
    if (!repeats || !emission.maybe) continue;
    repeated.push(sendIf("guard"));
    if (!emits[index + 1]?.maybe)
      body.push({ op: "while", condition: { op: "guard", name: repeatsName(node) }, body: [...repeated] });
  }
  return [{ op: "at-rest", body }];
}

function sendOf({ item_kind: kind, part = [], port, direct: isDirect, via }: Emission): Send {
  return { op: "send", kind, data: [], part, port, isDirect, via };
}
