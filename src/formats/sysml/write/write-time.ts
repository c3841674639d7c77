import { required } from "../../../model/collections.ts";
import type { DeclaredTimer } from "../../../model/machine.ts";
import { SECOND, showWindow } from "../../../model/time.ts";
import { type Definition, fromLibrary, itemOf, lose } from "./declarations.ts";
import { addMember, addStatement, type Element, type Word } from "./element.ts";
import { spellValue } from "./spell-text.ts";

/** `accept after 5 [s] `. A variable holds a bare number, so it is brought to seconds. */
export function acceptAfter(definition: Definition, timer: DeclaredTimer): Word[] {
  const { earliest, latest, state } = timer;
  const { micros, variable } = latest ?? earliest;
  const isWindow = !latest || earliest.micros !== micros || earliest.variable !== variable;
  if (isWindow) lose(definition, "window", `${showWindow(timer)} in ${state?.name}`);
  const unit = [" [", fromLibrary(definition.package, "SI", "s"), "] "];
  if (variable === undefined) return ["accept after ", spellValue(micros / SECOND), ...unit];
  const holder = required(definition.variables, variable);
  const factor = micros < SECOND ? ` / ${spellValue(SECOND / micros)}` : ` * ${spellValue(micros / SECOND)}`;
  return ["accept after ", ...(micros === SECOND ? [holder] : ["(", holder, factor, ")"]), ...unit];
}

/** For each periodic event, a machine of one state beside the part's own, to which it sends the event. */
export function writePeriods(definition: Definition, machine: Element): void {
  for (const timer of definition.part.machine.timers.filter(({ isPeriodic }) => isPeriodic)) {
    const clock = addMember(definition.element, "state", "exhibit state", `every_${timer.event}`);
    const start = addStatement(clock);
    const waiting = addMember(clock, "state", "state", "waiting");
    const send = ["do send new ", itemOf(definition.package, timer.event), "() to ", machine];
    start.words = ["entry; then ", waiting];
    addStatement(
      clock,
      "transition first ",
      waiting,
      " ",
      ...acceptAfter(definition, timer),
      ...send,
      " then ",
      waiting,
    );
  }
}
