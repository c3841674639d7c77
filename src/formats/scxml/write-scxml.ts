import { escapeUTF8 } from "entities";
import { DONE_EVENT } from "../../model/bundle.ts";
import type { Expression } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import { semanticsNamed } from "../../statechart/semantics.ts";
import { Losses } from "../losses.ts";
import type { Writer } from "../model-part.ts";
import {
  type PlainAction,
  type PlainState,
  type PlainTransition,
  statesBelow,
  throughNewState,
  uniqueNames,
} from "../statechart/plain-chart.ts";
import { toPlainChart } from "../statechart/to-plain-chart.ts";
import { DOC, EVENTS, GUARD, LABEL, NAMESPACE } from "./extensions.ts";

type Attributes = Record<string, string | false | undefined>;

/** XML 1.0 cannot hold these, not even as references. */
const UNWRITABLE = /[^\P{Cc}\t\n\r\u007f-\u009f]|[\ufffe\uffff]/gu;

export const writeScxml: Writer = (top) => {
  const losses = new Losses();
  const root = toPlainChart(top, semanticsNamed("scxml"), losses);
  // The root's initial transition is only an attribute, and cannot run actions.
  if (root.initial?.actions.length) root.initial = throughNewState(root, [root.initial]);
  const lines = new ScxmlWriter(root, losses).document();
  const warnings = losses.list();
  const comments = warnings.map(
    (warning) => `<!-- ${warning.replace(/-(?=-)/g, "- ").replace(UNWRITABLE, "\ufffd")} -->`,
  );
  return { text: ['<?xml version="1.0" encoding="UTF-8"?>', ...comments, ...lines, ""].join("\n"), warnings };
};

class ScxmlWriter {
  readonly #root: PlainState;
  readonly #losses: Losses;
  readonly #ids = new Map<PlainState, string>();
  readonly #tokens = new Map<string, string>();
  readonly #newToken = uniqueNames();
  #usesExtensions = false;

  constructor(root: PlainState, losses: Losses) {
    this.#root = root;
    this.#losses = losses;
    const newId = uniqueNames();
    for (const state of statesBelow(root))
      this.#ids.set(state, newId(state.name.replace(/[^\p{L}\p{Nd}_.-]+/gu, "_").replace(/^(?![\p{L}_])/u, "_")));
  }

  document(): string[] {
    const root = this.#root;
    const inside = root.children.flatMap((state) => this.#state(state));
    const namespaces = { xmlns: "http://www.w3.org/2005/07/scxml", ...(this.#usesExtensions && NAMESPACE) };
    return this.#element(
      "scxml",
      { ...namespaces, version: "1.0", name: root.name, initial: this.#idsOf(root.initial?.targets) },
      inside,
    );
  }

  #state(state: PlainState): string[] {
    const { kind, name, initial } = state;
    const id = required(this.#ids, state);
    const isPlain = kind === "state" && initial?.actions.length === 0;
    const start = initial && !isPlain ? this.#transition(initial) : [];
    const block = (tag: string, inside: string[]): string[] =>
      inside.length > 0 ? this.#element(tag, {}, inside) : [];
    const attributes = {
      id,
      initial: isPlain && this.#idsOf(initial.targets),
      type: kind === "history" && (state.isDeep ? "deep" : "shallow"),
      [LABEL]: name !== id && name,
      [DOC]: state.doc,
    };
    if (kind === "history") return this.#element(kind, attributes, start);
    return this.#element(kind, attributes, [
      ...block("initial", start),
      ...block("onentry", this.#actions(state.entry)),
      ...block("onexit", this.#actions(state.exit)),
      ...state.invokes.flatMap((invoke) => this.#element("invoke", invoke)),
      ...state.transitions.flatMap((transition) => this.#transition(this.#asScxmlHasIt(transition, state))),
      ...state.children.flatMap((child) => this.#state(child)),
    ]);
  }

  /** SCXML keeps only a compound source active, and only for targets inside it. */
  #asScxmlHasIt(transition: PlainTransition, source: PlainState): PlainTransition {
    const { isInternal, targets } = transition;
    if (!isInternal) return transition;
    if (source.children.length === 0) return { ...transition, targets: [], isInternal: false };
    if (source.kind === "parallel")
      this.#losses.add("An internal transition of a parallel state will leave that state", source.name);
    if (!source.initial || !targets.includes(source)) return transition;
    return {
      ...transition,
      targets: source.initial.targets,
      actions: [...transition.actions, ...source.initial.actions],
    };
  }

  #transition({ events, targets, guard, isInternal, actions }: PlainTransition): string[] {
    const names = events.map((event) => (typeof event === "string" ? event : DONE_EVENT + required(this.#ids, event)));
    const test = (tree: Expression): string => {
      if (tree.op === "state" && guard) return `In('${required(this.#ids, guard.stateOf(tree.state))}')`;
      const operands = "operands" in tree ? tree.operands : [];
      const texts = operands.map((each) => (each.op === "and" || each.op === "or" ? `(${test(each)})` : test(each)));
      return tree.op === "not" ? `!${texts.join()}` : texts.join(tree.op === "and" ? " && " : " || ");
    };
    const cond = guard?.condition ? test(guard.condition) : guard?.name;
    const attributes = {
      ...this.#events(names),
      cond,
      target: this.#idsOf(targets),
      type: isInternal && "internal",
      [GUARD]: cond !== guard?.name && guard?.name,
    };
    return this.#element("transition", attributes, this.#actions(actions));
  }

  /** A named action is a `log`, which every SCXML runtime can run. */
  #actions(actions: readonly PlainAction[]): string[] {
    return actions.flatMap(({ name, raises }) => [
      ...(name === undefined ? [] : this.#element("log", { label: name })),
      ...raises.flatMap((event) => this.#element("raise", this.#events([event]))),
    ]);
  }

  #events(names: readonly string[]): Attributes {
    const spaced = names.filter((name) => /\s/.test(name));
    for (const name of spaced.filter((each) => !this.#tokens.has(each)))
      this.#tokens.set(name, this.#newToken(name.replace(/\s/g, "_")));
    this.#losses.add("Other tools will see `_` for each space in these events", spaced);
    const event = names.map((name) => this.#tokens.get(name) ?? name).join(" ");
    return { event, [EVENTS]: spaced.length > 0 && JSON.stringify(names) };
  }

  #idsOf(states: readonly PlainState[] = []): string {
    return states.map((state) => required(this.#ids, state)).join(" ");
  }

  #element(name: string, attributes: Attributes, inside: readonly string[] = []): string[] {
    const pairs = Object.entries(attributes).flatMap(([key, value]) => {
      if (!value) return [];
      this.#usesExtensions ||= key.startsWith("bp:");
      const writable = value.replace(UNWRITABLE, "\ufffd");
      if (writable !== value) this.#losses.add("Control characters are replaced", value);
      const escaped = escapeUTF8(writable).replaceAll("&apos;", "'");
      return ` ${key}="${escaped.replace(/[\t\n\r]/g, (space) => `&#${space.charCodeAt(0)};`)}"`;
    });
    const tag = name + pairs.join("");
    return inside.length > 0 ? [`<${tag}>`, ...inside.map((line) => `  ${line}`), `</${name}>`] : [`<${tag}/>`];
  }
}
