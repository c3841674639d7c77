import { DONE_EVENT } from "../../model/bundle.ts";
import { required } from "../../model/collections.ts";
import { Losses } from "../losses.ts";
import type { Writer } from "../model-part.ts";
import {
  type PlainAction,
  type PlainChart,
  type PlainState,
  type PlainTransition,
  statesBelow,
  throughNewState,
  uniqueNames,
} from "../statechart/plain-chart.ts";
import { toPlainChart } from "../statechart/to-plain-chart.ts";
import { isWritable, writeXml, type XmlElement } from "../text/write-xml.ts";
import { DOC, EVENTS, GUARD, LABEL, NAMESPACE } from "./extensions.ts";
import { ContentWriter } from "./write-content.ts";

type Attributes = Record<string, string | false | undefined>;

export const writeScxml: Writer = (top) => {
  const losses = new Losses();
  const chart = toPlainChart(top, "scxml", losses);
  const { root } = chart;
  // The root's initial transition is only an attribute, and cannot run actions.
  if (root.initial?.actions.length) root.initial = throughNewState(root, [root.initial]);
  const document = new ScxmlWriter(chart, losses).document();
  const warnings = losses.list();
  // Attributes stand in double quotes, so a condition's single ones need no entity.
  return { text: writeXml(document, warnings).replaceAll("&apos;", "'"), warnings };
};

/** A failure skips the rest of its own block. */
function blocksOf(actions: readonly PlainAction[]): PlainAction[][] {
  const blocks: PlainAction[][] = [[]];
  for (const action of actions) {
    if (action.startsBlock) blocks.push([]);
    blocks.at(-1)?.push(action);
  }
  return blocks;
}

class ScxmlWriter {
  readonly #chart: PlainChart;
  readonly #content: ContentWriter;
  readonly #losses: Losses;
  readonly #ids = new Map<PlainState, string>();
  readonly #tokens = new Map<string, string>();
  readonly #newToken = uniqueNames();
  #usesExtensions = false;

  constructor(chart: PlainChart, losses: Losses) {
    this.#chart = chart;
    this.#losses = losses;
    this.#content = new ContentWriter(
      chart,
      {
        idOf: (state) => required(this.#ids, state),
        element: (name, event, attributes, content) =>
          this.#element(name, { ...(event !== undefined && this.#events([event])), ...attributes }, content),
      },
      losses,
    );
    const newId = uniqueNames();
    for (const state of statesBelow(chart.root))
      this.#ids.set(state, newId(state.name.replace(/[^\p{L}\p{Nd}_.-]+/gu, "_").replace(/^(?![\p{L}_])/u, "_")));
  }

  document(): XmlElement {
    const { root, hasData } = this.#chart;
    const states = root.children.map((state) => this.#state(state));
    const attributes = {
      xmlns: "http://www.w3.org/2005/07/scxml",
      ...(this.#usesExtensions && NAMESPACE),
      version: "1.0",
      name: root.name,
      initial: this.#idsOf(root.initial?.targets),
      datamodel: hasData && "ecmascript",
    };
    return this.#element("scxml", attributes, [...this.#content.datamodel(), ...states]);
  }

  #state(state: PlainState): XmlElement {
    const { kind, name, initial } = state;
    const id = required(this.#ids, state);
    const isPlain = kind === "state" && initial?.actions.length === 0;
    const start = initial && !isPlain ? [this.#transition(initial)] : [];
    const block = (tag: string, inside: XmlElement[]): XmlElement[] =>
      inside.length > 0 ? [this.#element(tag, {}, inside)] : [];
    const handlers = (tag: string, actions: readonly PlainAction[]): XmlElement[] =>
      blocksOf(actions).flatMap((each) => block(tag, this.#content.actions(each)));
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
      ...handlers("onentry", state.entry),
      ...handlers("onexit", state.exit),
      ...state.invokes.map(({ src, id }) => this.#element("invoke", { src, id })),
      ...state.transitions.map((transition) => this.#transition(this.#asScxmlHasIt(transition, state))),
      ...state.children.map((child) => this.#state(child)),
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

  #transition({ events, targets, guard, isInternal, actions }: PlainTransition): XmlElement {
    const names = events.map((event) => (typeof event === "string" ? event : DONE_EVENT + required(this.#ids, event)));
    const cond = guard && this.#cond(guard);
    const attributes = {
      ...this.#events(names),
      cond,
      target: this.#idsOf(targets),
      type: isInternal && "internal",
      [GUARD]: cond !== guard?.name && guard?.name,
    };
    return this.#element("transition", attributes, this.#content.actions(actions));
  }

  /** Beside data, a name such as `n < 3` or `n = 0` would run as code. */
  #cond({ name, condition }: NonNullable<PlainTransition["guard"]>): string {
    return condition || this.#chart.hasData ? this.#content.expression(condition ?? { op: "guard", name }) : name;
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

  #element(name: string, attributes: Attributes, content: XmlElement["content"] = []): XmlElement {
    const given = Object.entries(attributes).flatMap(([key, value]) => (value ? [[key, value] as const] : []));
    this.#usesExtensions ||= given.some(([key]) => key.startsWith("bp:"));
    for (const [, value] of given) if (!isWritable(value)) this.#losses.add("Control characters are replaced", value);
    return { name, attributes: Object.fromEntries(given), content };
  }
}
