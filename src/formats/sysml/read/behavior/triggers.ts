import type { EventDefinition } from "../../../../model/bundle.ts";
import type { Expression } from "../../../../model/code/tree.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { readTime, showTime } from "../../../../model/time.ts";
import type { MetadataName } from "../../behavior-rules.ts";
import { type Data, numberOf, type Setting } from "../data/data.ts";
import { isEnumValue } from "../data/shapes.ts";
import { inUnit } from "../data/terms.ts";
import { SECONDS } from "../data/units.ts";
import { type Instance, type Written, writtenIn } from "../instance.ts";
import type { Accept } from "../items/events.ts";
import type { Network } from "../items/route-items.ts";
import type { Sends } from "../items/sends.ts";
import { type Annotations, valueIn } from "../metadata.ts";
import { lineageOf, type Model, type Part } from "../model.ts";
import { textOf } from "../syntax/element.ts";
import { shortened, withRole } from "./steps.ts";

/** What the stages after the parts and their ports need of each other. */
export interface Reader extends Model, Network {
  data: Data;
  sends: Sends;
  annotations: Annotations;
}

/** What a transition waits for. */
export interface Trigger {
  accepts?: Accept[];
  payload?: Instance;
  after?: string | (string | null)[];
  /** An event that is no item. */
  event?: Partial<EventDefinition> & { name: string };
  /** What must hold too. With `watches`, that is all that it waits for. */
  condition?: Expression;
  watches?: boolean;
}

/** Nothing if the transition has no trigger. */
export function readTrigger(
  reader: Reader,
  transition: Instance,
  setting: Setting & { part: Part },
): Trigger | undefined {
  const accept = withRole(reader, transition, "trigger");
  if (!accept) return reader.annotations.has(transition.element, "Input") ? { event: { name: "proceed" } } : undefined;
  return readAccept(reader, transition, accept, setting);
}

/** `transition` has the metadata, and is where the names are looked up. An action that accepts is its own. */
export function readAccept(
  reader: Reader,
  transition: Instance,
  accept: Instance,
  setting: Setting & { part: Part },
): Trigger {
  const { wait } = accept.element.details;
  if (!wait) return readItem(reader, transition, accept, setting.part);
  const written = writtenIn(transition, wait.syntax);
  if (wait.word === "when")
    return {
      watches: true,
      condition: reader.data.condition(written, { isRun: true, part: setting.part, reads: setting.reads }),
    };
  const delay =
    wait.word === "after" ? readDelay(reader, written) : "only time that passes is known, and no time of day";
  if (typeof delay === "number") {
    const [window] = reader.annotations.on(transition.element, "Window");
    const earliest = valueIn(window, "earliest")?.toString() ?? showTime(delay);
    return { after: window ? [earliest, valueIn(window, "open") ? null : showTime(delay)] : showTime(delay) };
  }
  const name = shortened(`${wait.word} ${textOf(wait.syntax)}`);
  reader.report.warn(wait.syntax, "opaque", `It cannot be told when ${quote(name)} comes: ${delay}. It is opaque.`);
  return { event: { name, opaque: shortened(delay) } };
}

/** In microseconds, or a text that says why it is not known. */
function readDelay({ data, report }: Reader, written: Written): number | string {
  const translator = data.translator({ folds: "constants" });
  const term = translator.term(written);
  const converted = inUnit(term, SECONDS);
  const seconds = typeof converted === "string" ? undefined : numberOf(converted);
  if (seconds === undefined)
    return typeof converted === "string" ? converted : (translator.unread[0]?.cause ?? "it is no number");
  if (!term.unit && seconds !== 0)
    report.warn(
      written.syntax,
      "missing-unit",
      "The delay has no unit, and is taken as seconds. Write one, as in `5 [s]`.",
    );
  const micros = readTime(`${seconds} s`);
  if (typeof micros === "number") return micros;
  if (seconds < 0) report.error(written.syntax, "invalid-time", micros);
  return "it is too short or too long for a timer";
}

function readItem(reader: Reader, transition: Instance, accept: Instance, part: Part): Trigger {
  const { annotations, ports, events } = reader;
  const { element } = accept;
  const payload = withRole(reader, accept, "payload") as Instance;
  const kind = reader.kinds.of(payload.element);
  const named = element.details.via ? reader.sends.portsAt(writtenIn(transition, element.details.via)) : [];
  const isMarked = (name: MetadataName): boolean => annotations.has(transition.element, name);
  const isInput = isMarked("NoInput") ? false : isMarked("Input") || undefined;
  const isFault = isMarked("Fault");
  const accepts = (named.length > 0 ? named : [undefined]).map((instance): Accept => {
    const found = instance && ports.around(instance);
    const port =
      instance && instance !== part.instance
        ? (found ?? ports.named(part, instance.element.name ?? "port", element))
        : undefined;
    return { kind, port: port && reader.connections.listenAt(part, port, element), place: element, isInput, isFault };
  });
  for (const each of accepts) events.accept(part, each);
  // `accept Command::stop` takes only that value.
  const value = lineageOf(reader, payload).find(isEnumValue)?.name;
  const operands: Expression[] = [
    { op: "name", names: ["event"] },
    { op: "literal", value: value ?? null },
  ];
  return { accepts, payload, condition: value === undefined ? undefined : { op: "==", operands } };
}
