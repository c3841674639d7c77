import { parseStatements } from "../../../../model/code/parse.ts";
import { CodeFault } from "../../../../model/code/tokens.ts";
import type { Expression, Name, Statement } from "../../../../model/code/tree.ts";
import { quote } from "../../../../model/diagnostic.ts";
import type { Data, Setting } from "../data/data.ts";
import { fieldName, fieldsOf, isData, shapeOf } from "../data/shapes.ts";
import { fitTo } from "../data/terms.ts";
import { type Instance, type Written, writtenIn } from "../instance.ts";
import type { Sends } from "../items/sends.ts";
import { type Annotations, valueIn } from "../metadata.ts";
import { lineageOf, type Model, type Part } from "../model.ts";
import { type Element, is, type Syntax, textOf } from "../syntax/element.ts";
import { followSuccessions, Untold } from "./follow-successions.ts";
import { allInside, isRecursive, statementOf, titleOf, withRole } from "./steps.ts";
import type { Reader } from "./triggers.ts";

type InPart = Setting & { part: Part };

/** What follows a decision is written out once for each branch. */
const MOST_STEPS = 2000;
const MOST_ROUNDS = 16;

/** Turns the actions that a machine runs into statements. */
export class Programs {
  readonly #annotations: Annotations;
  readonly #model: Model;
  readonly #data: Data;
  readonly #sends: Sends;
  #steps = 0;

  constructor(model: Reader) {
    this.#annotations = model.annotations;
    this.#model = model;
    this.#data = model.data;
    this.#sends = model.sends;
  }

  of(action: Instance, setting: InPart): Statement[] {
    if (!allInside(this.#model, action).some((each) => this.#hasEffect(each))) return [];
    this.#steps = 0;
    try {
      return this.#step(action, setting);
    } catch (thrown) {
      if (!(thrown instanceof Untold)) throw thrown;
      const cause = `the action${action.element.name ? ` ${quote(action.element.name)}` : ""} cannot be run, since ${thrown.message}`;
      this.#model.report.warn(thrown.place, "opaque", `T${cause.slice(1)}. It is opaque.`);
      // Opaque code may set only what its part has a name for.
      for (const target of allInside(this.#model, action).flatMap((each) => this.#data.attributes.setBy(each)))
        for (const field of isData(target.element) ? this.#storedIn(target) : [])
          this.#data.variable(field, setting.part);
      // What it would send is then no input of the world, and is drawn.
      const sends = allInside(this.#model, action).filter(({ element }) => element.kind === "send");
      const then = sends.flatMap((send) => this.#sends.statementOf(send, setting));
      const maybe: Statement[] =
        then.length > 0 ? [{ op: "if", condition: { op: "opaque", cause }, then, otherwise: [] }] : [];
      return [{ op: "opaque", cause }, ...maybe];
    }
  }

  /** Gives the attributes of a state or an action their first values again. */
  prologue(owner: Instance, setting: InPart): Statement[] {
    const { attributes } = this.#data;
    return this.#model.instances.children(owner, isData).flatMap((own) => {
      const given =
        attributes.targetOf(own) === own || own.element.direction === "in" ? attributes.givenTo(own) : undefined;
      return given && this.#data.isStored(own) ? this.#assign(own, given, setting) : [];
    });
  }

  #hasEffect(instance: Instance): boolean {
    const { kind, details } = statementOf(this.#model, instance);
    return (
      kind === "assign" ||
      kind === "send" ||
      (kind === "terminate" && details.to !== undefined) ||
      this.#unread(instance) !== undefined ||
      this.#annotations.has(instance.element, "Runs")
    );
  }

  #unread(instance: Instance): string | undefined {
    const lineage = lineageOf(this.#model, instance);
    if (lineage.some(({ kind }) => kind === "unknown")) return "its definition is missing";
    const text = lineage.flatMap(({ members }) => members).find(({ kind }) => kind === "text");
    return text && `it is written in ${quote(text.doc ?? "another language")}`;
  }

  #step(step: Instance, setting: InPart): Statement[] {
    const model = this.#model;
    const element = statementOf(model, step);
    const { kind, details } = element;
    const written = (syntax: Syntax | undefined): Written => writtenIn(step, syntax as Syntax, element);
    const why = isRecursive(model, step)
      ? "it performs itself"
      : ++this.#steps > MOST_STEPS
        ? "it has too many ways"
        : this.#unread(step);
    if (why) throw new Untold(step.element, why);
    switch (kind) {
      case "assign": {
        const [target, other] = model.instances.locate(written(details.to)) ?? [];
        if (!target || other) throw new Untold(element, "it assigns to several attributes, or to a part of a list");
        return target.element.kind === "unknown"
          ? []
          : this.#assign(this.#data.attributes.targetOf(target), written(details.result), setting);
      }
      case "send":
        return this.#sends.statementOf(step, setting, element);
      case "if": {
        const [then = [], otherwise = []] = (["then", "else"] as const).map((role) => {
          const block = withRole(model, step, role);
          return block && this.#step(block, setting);
        });
        return [{ op: "if", condition: this.#data.condition(written(details.condition), setting), then, otherwise }];
      }
      case "accept":
      case "state":
        throw new Untold(element, "it waits, and a step takes no time");
      case "loop":
        return this.#loop(step, element, setting);
      case "terminate":
        throw new Untold(element, "it terminates something");
      default:
        return [...this.prologue(step, setting), ...this.#stated(step), ...this.#body(step, setting)];
    }
  }

  /** The statements that metadata gives it in our own language. */
  #stated({ element }: Instance): Statement[] {
    const [runs] = this.#annotations.on(element, "Runs");
    try {
      return runs ? parseStatements(String(valueIn(runs, "statements") ?? "pass")) : [];
    } catch (thrown) {
      if (!(thrown instanceof CodeFault)) throw thrown;
      this.#model.report.error(runs?.element ?? element, "invalid-statement", `In the statements: ${thrown.message}`);
      return [];
    }
  }

  #storedIn(target: Instance): Instance[] {
    const fields = shapeOf(this.#model, target.element) ? [target] : fieldsOf(this.#model, target);
    return fields.filter((field) => this.#data.holderOf(field).role === "stored");
  }

  #assign(target: Instance, value: Written, setting: InPart): Statement[] {
    const data = this.#data;
    const assign = (field: Instance, value: Expression): Statement => {
      return { op: "assign", target: data.variable(field, setting.part).tree as Name, value };
    };
    if (!isData(target.element)) throw new Untold(value.syntax, `${quote(titleOf(target))} is no attribute`);
    const fields = this.#storedIn(target);
    if (fields[0] === target) {
      const { tree } = data.code(value, setting, (term) => fitTo(data.holderOf(target), term));
      return [assign(target, tree)];
    }
    const values = new Map(fields.length > 0 ? this.#sends.dataOf(value, setting) : []);
    return fields.map((field): Statement => {
      const term = values.get(fieldName(target, field));
      const fitted = term && fitTo(data.holderOf(field), term);
      const cause = `${quote(textOf(value.syntax))} gives no value for ${quote(fieldName(target, field))}`;
      return assign(field, typeof fitted === "object" ? fitted.tree : { op: "opaque", cause });
    });
  }

  /** Statements have no loops, so the rounds are written out. Once the condition fails, it fails for all later ones. */
  #loop(step: Instance, element: Element, setting: InPart): Statement[] {
    const { condition, until } = element.details;
    const block = withRole(this.#model, step, "then") as Instance;
    if (!condition || until) throw new Untold(element, "it has a loop with no test at its start");
    const written = writtenIn(step, condition, element);
    if (is(element, "for")) {
      const [counter] = this.#model.instances.children(step, isData);
      const values = this.#data.listOf(written, MOST_ROUNDS);
      if (!values || !counter) throw new Untold(element, "it has a loop over what is no short list of constants");
      return values.flatMap((value) =>
        this.#step(block, { ...setting, counters: new Map(setting.counters).set(counter, value) }),
      );
    }
    const test = this.#data.condition(written, setting);
    const cause = `the loop is followed for only ${MOST_ROUNDS} rounds`;
    this.#model.report.warn(
      element,
      "opaque",
      `The loop is followed for ${MOST_ROUNDS} rounds. Any further one is opaque.`,
    );
    const rounds = Array.from({ length: MOST_ROUNDS }, () => this.#step(block, setting));
    return [...rounds, [{ op: "opaque", cause } as const]].map((then) => ({
      op: "if",
      condition: test,
      then,
      otherwise: [],
    }));
  }

  #body(action: Instance, setting: InPart): Statement[] {
    return followSuccessions(this.#model, action, {
      step: (step) => this.#step(step, setting),
      condition: (written) => this.#data.condition(written, setting),
    });
  }
}
