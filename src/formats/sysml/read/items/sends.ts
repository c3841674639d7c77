import type { Arguments, Statement } from "../../../../model/code/tree.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { suggestFrom } from "../../../../model/nearest-name.ts";
import type { Data, Setting } from "../data/data.ts";
import { fieldName, fieldsOf, isData, shapeOf } from "../data/shapes.ts";
import { fitTo, type Term } from "../data/terms.ts";
import { beside, type Instance, nameOf, pathFrom, type Written, withOwners, writtenIn } from "../instance.ts";
import { type Model, type Part, partOf } from "../model.ts";
import { type Element, is, type Place, type Syntax, textOf } from "../syntax/element.ts";
import type { ItemKinds } from "./item-kinds.ts";
import type { Port, Ports } from "./ports.ts";

/** One `send` of one part. Its statements can be made only once it is known who takes the item, and by which name. */
export interface Sending {
  part: Part;
  kind: Element;
  data: Arguments;
  place: Place;
  /** The port that it leaves by. */
  via?: Port;
  /** The only part that is to get it, or that part's port. */
  to?: Part | Port;
  statements: Statement[];
  /** Why the model does not tell when the item comes, or to whom. */
  doubt?: string;
}

const SCALAR_NAMES = { number: "Real", boolean: "Boolean", text: "String" };

/** Reads what each `send` sends, and to whom. */
export class Sends {
  readonly all: Sending[] = [];
  readonly #model: Model;
  readonly #data: Data;
  readonly #ports: Ports;
  readonly #kinds: ItemKinds;

  constructor(model: Model, data: Data, ports: Ports, kinds: ItemKinds) {
    this.#model = model;
    this.#data = data;
    this.#ports = ports;
    this.#kinds = kinds;
  }

  /** A statement whose body is filled in later. A send that is only drawn needs no data. */
  statementOf(send: Instance, setting: Setting & { part: Part }, element = send.element, isRun = true): Statement[] {
    const { instances, report } = this.#model;
    const { details } = element;
    // Its body may give the three in place of its head, as parameters in this order.
    const parameters = instances.children(
      send,
      ({ direction, redefines }) => direction === "in" || redefines.length > 0,
    );
    const [item, via, to] = (["payload", "sender", "receiver"] as const).map((name, index) => {
      const syntax = [details.result, details.via, details.to][index];
      const parameter =
        parameters.find((each) => nameOf(each) === name) ?? (index === 0 && !syntax ? parameters[0] : undefined);
      return syntax ? writtenIn(send, syntax, element) : parameter && instances.valueOf(parameter);
    });
    const kind = item && this.#kindOf(item, setting);
    if (!item || !kind) {
      const cause = "it cannot be told what this `send` sends";
      report.warn(element, "opaque", "It cannot be told what this `send` sends. It is opaque.");
      return [{ op: "opaque", cause }];
    }
    const data = isRun ? this.#arguments(kind, item, setting) : [];
    const statements: Statement[] = [];
    for (const route of this.#routes(setting.part, via, to))
      this.all.push({
        part: setting.part,
        kind,
        data,
        place: element,
        statements,
        doubt: isRun ? undefined : "No machine runs this `send`",
        ...route,
      });
    return [{ op: "at-rest", body: statements }];
  }

  #kindOf(item: Written, setting: Setting): Element | undefined {
    const { names, instances } = this.#model;
    const { syntax, scope } = item;
    const called =
      syntax.op === "call" &&
      names.resolve(syntax.callee, scope, { fits: ({ isDefinition }) => isDefinition, use: "any" });
    const feature =
      called ||
      instances.locate(item, { fits: (each) => each.kind !== "state" && each.kind !== "action" })?.[0]?.element;
    if (feature && feature.kind !== "calc") return this.#kinds.of(feature);
    const { kind } = this.#data.translator(setting).term(item);
    const isWhole = syntax.op === "literal" && syntax.isWhole;
    return kind && this.#kinds.of(names.fromLibrary(isWhole ? "Integer" : SCALAR_NAMES[kind], syntax));
  }

  #arguments(kind: Element, item: Written, setting: Setting): Arguments {
    const whole = this.#model.instances.top(kind);
    const given = new Map(this.dataOf(item, setting));
    return fieldsOf(this.#model, whole).map((field) => {
      const name = fieldName(whole, field);
      const fallback = this.#data.attributes.givenTo(field);
      const term = given.get(name) ?? (fallback && this.#data.constant(fallback));
      const cause = `${quote(textOf(item.syntax))} gives no value for ${quote(name)}`;
      if (!term) return [name, { op: "opaque", cause }];
      const translator = this.#data.translator(setting);
      const { tree } = translator.orOpaque(fitTo(this.#data.holders.field(field), term), item.syntax);
      this.#data.warnOf(translator);
      return [name, tree];
    });
  }

  /** By field, what an expression gives an item or a structure. */
  dataOf(written: Written, setting: Setting): [string, Term][] {
    const model = this.#model;
    const { syntax, scope } = written;
    const called =
      syntax.op === "call" &&
      model.names.resolve(syntax.callee, scope, { fits: ({ isDefinition }) => isDefinition, use: "any" });
    if (syntax.op === "call" && called && called.kind !== "calc" && called.kind !== "library") {
      const whole = model.instances.top(called);
      const features = model.instances.children(whole, isData);
      return syntax.given.flatMap(({ name, value }, index): [string, Term][] => {
        if (shapeOf(model, called)?.kind) return this.dataOf(beside(written, value), setting);
        const feature = name === undefined ? features[index] : features.find((each) => nameOf(each) === name);
        if (!feature && called.kind !== "unknown") this.#reportArgument(called, features, name, value);
        if (!feature || !(shapeOf(model, feature.element) || fieldsOf(model, feature).length > 0)) return [];
        const inner = this.dataOf(beside(written, value), setting);
        return inner.map(([field, term]) => [[fieldName(whole, feature), field].filter(Boolean).join("."), term]);
      });
    }
    const [whole] = model.instances.locate(written, { use: "call" }) ?? [];
    if (whole?.element.isDefinition) return [];
    const given = whole && !this.#data.isStored(whole) && model.instances.valueOf(whole);
    if (given && given.syntax.op === "call" && !shapeOf(model, whole.element)) return this.dataOf(given, setting);
    if (!whole || shapeOf(model, whole.element)) {
      const isBare = whole && !given && !shapeOf(model, whole.element)?.kind && whole.element.types.length > 0;
      return isBare ? [] : [["", this.#data.code(written, setting)]];
    }
    return fieldsOf(model, whole).map((field) => {
      const translator = this.#data.translator(setting);
      const term = translator.orOpaque(translator.valueOf(field), syntax);
      this.#data.warnOf(translator);
      return [fieldName(whole, field), term];
    });
  }

  #reportArgument(called: Element, features: readonly Instance[], name: string | undefined, value: Syntax): void {
    const { report } = this.#model;
    const subject = quote(called.name ?? "");
    const hint = name === undefined ? "" : suggestFrom(() => features.map(nameOf))(name);
    if (hint) report.error(value, "dangling-reference", `${subject} has no attribute ${quote(name ?? "")}.${hint}`);
    else report.warn(value, "opaque", `${subject} has no attribute for this value, so it is left out.`);
  }

  #routes(sender: Part, via: Written | undefined, to: Written | undefined): Pick<Sending, "via" | "to" | "doubt">[] {
    const model = this.#model;
    const ports = this.#ports;
    const purpose = { fits: ({ isDefinition }: Element) => !isDefinition };
    const portOf = (instance: Instance, place: Place): Port =>
      ports.around(instance) ?? ports.named(sender, nameOf(instance), place);
    const named = (written: Written): Instance[] => model.instances.locate(written, purpose) ?? [];
    const leaving = via ? this.portsAt(via).map((each) => portOf(each, via.syntax)) : [];
    if (!to) return via ? leaving.map((port) => ({ via: port })) : [{ to: sender }];
    const receivers = named(to);
    const outside = (name: string): Pick<Sending, "via" | "doubt"> => ({
      via: leaving[0] ?? ports.named(sender, `to ${name}`, to.syntax),
      doubt: leaving[0] ? undefined : `${quote(name)} is bound to no part of the model`,
    });
    return (receivers.length > 0 ? receivers : [undefined]).map((receiver) => {
      const part = receiver && partOf(model, receiver);
      const port = receiver && ports.of(receiver);
      // Before SysML had `via`, an item was sent to the port that it should leave by.
      if (port && port.part === sender) return { via: port };
      const isUnbound =
        receiver && withOwners(receiver).some((each) => !model.parts.has(each) && isReference(each.element));
      if (!receiver || !part || isUnbound)
        return outside(receiver ? pathFrom(receiver.owner, receiver).join(".") : textOf(to.syntax));
      return { via: leaving[0], to: port ?? part };
    });
  }

  /** The ports that a `via` names. One that is bound to another is still a port of its own. */
  portsAt(via: Written): Instance[] {
    const { instances } = this.#model;
    const found = instances.locate(
      via,
      { fits: ({ kind }) => kind === "port" || kind === "ref" },
      (each) => this.#ports.of(each) !== undefined,
    );
    return (found ?? []).filter(({ element }) => element.kind !== "unknown");
  }
}

function isReference(element: Element): boolean {
  return element.kind === "ref" || element.kind === "part" || element.kind === "item" || is(element, "ref");
}
