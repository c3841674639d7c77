import type { Scope } from "../model/code/bind.ts";
import type { PartCode } from "../model/code/bind-code.ts";
import { checkKind, kindOf } from "../model/code/kinds.ts";
import { CodeFault } from "../model/code/tokens.ts";
import { type Arguments, type Send, statementsIn } from "../model/code/tree.ts";
import { reportingFaults } from "../model/code/written.ts";
import { groupBy } from "../model/collections.ts";
import { type Diagnostic, quote } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { declaredKind } from "../model/values.ts";
import type { Port, Wiring } from "./connect-ports.ts";
import type { PlacedPart } from "./place-parts.ts";

export type CheckSentData = (sender: PlacedPart, code: PartCode, faults: Diagnostic[]) => void;

/** Returns a function that checks the data of a part's `send`s and `raise`s against what their receivers declare. */
export function sentDataChecker(wiring: Wiring, scopeOf: (part: PlacedPart) => Scope): CheckSentData {
  const leaving = groupBy(wiring.connections, ({ source }) => source);
  // By the shape of an item, the ports beyond which it is known to fit. Many senders can share one long way.
  const fitting = new Map<string, Set<Port>>();

  function checkReceiver(receiver: PlacedPart, name: string, data: Arguments, text: string): void {
    const { events, semantics } = scopeOf(receiver).machine;
    const event = events.get(name);
    // There an event may carry more than its receiver reads.
    if (!event || semantics === "scxml" || semantics === "xstate") return;
    const subject = `the event ${quote(name)} of ${quote(receiver.instance.name)}`;
    const declared = declaredKind(event) ? [{ ...event, name: "" }] : event.fields;
    if (!declared) return;
    for (const [given, value] of data) {
      const field = declared.find((each) => each.name === given);
      if (field) {
        checkKind(value, declaredKind(field), true);
        continue;
      }
      const [first] = declared;
      if (!first) throw new CodeFault(value.at, `${subject} has no data.`);
      if (given === "") throw new CodeFault(value.at, `${subject} has fields. Name one, as in \`${first.name}: …\`.`);
      const names = declared.map((each) => each.name);
      const hint = first.name === "" ? " Its data is one value, with no name." : suggestFrom(() => names)(given);
      const at = text.lastIndexOf(given, text.lastIndexOf(":", value.at));
      throw new CodeFault(at < 0 ? value.at : at, `${subject} has no field ${quote(given)}.${hint}`);
    }
  }

  function checkSend(sender: PlacedPart, { part, port, isDirect, kind, data }: Send, text: string): void {
    const source = part.reduce((above, name) => above.children.get(name) ?? above, sender);
    if (isDirect) {
      checkReceiver(source, kind, data, text);
      return;
    }
    const shape = JSON.stringify([kind, data.map(([field, value]) => [field, kindOf(value)])]);
    const known = fitting.get(shape) ?? new Set();
    const ports = wiring.ports.get(source);
    const reached = new Set(port === undefined ? ports?.values() : [ports?.get(port) ?? []].flat());
    for (const from of reached) {
      for (const { target, carrying = kind } of known.has(from) ? [] : (leaving.get(from) ?? [])) {
        if (carrying !== kind) continue;
        checkReceiver(target.part, kind, data, text);
        reached.add(target);
      }
    }
    for (const each of reached) known.add(each);
    fitting.set(shape, known);
  }

  return (sender, { programs }, faults) => {
    for (const [action, written] of scopeOf(sender).machine.statements) {
      const check = (): void => {
        for (const statement of statementsIn(programs.get(action) ?? [])) {
          if (!("data" in statement) || statement.data.length === 0) continue;
          if (statement.op === "send") checkSend(sender, statement, written.text);
          else checkReceiver(sender, statement.event, statement.data, written.text);
        }
      };
      reportingFaults(written, faults, check, () => undefined);
    }
  };
}
