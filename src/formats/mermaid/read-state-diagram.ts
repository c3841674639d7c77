import { state as stateDiagram } from "@mermaid-js/diagram-state";
import { STATE_KINDS, type TypeDefinition } from "../../model/bundle.ts";
import { groupBy } from "../../model/collections.ts";
import { type Diagnostic, error, type Position } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { Translation } from "../translation.ts";
import {
  checkParse,
  type DiagramSource,
  notCarried,
  parseContext,
  plainText,
  type ReadDiagram,
  type SyntaxNode,
} from "./diagram.ts";
import { addArrows, type MermaidState, type Model } from "./state-arrows.ts";

export function readStateDiagram(
  source: DiagramSource,
  limits: Limits,
  diagnostics: Diagnostic[],
): ReadDiagram | undefined {
  const parsed = stateDiagram.parse(source.text, parseContext(source.text, limits));
  const syntax = "ast" in parsed ? checkParse(parsed, source, limits, diagnostics) : undefined;
  if (!syntax) return undefined;
  const { model } = parsed;
  const type = new Translation<Position>();
  const placeOf = ({ ast }: { ast: string }): Position => source.positionOf(syntax.get(ast)?.range.start ?? 0);

  const regionParents = addRegions(type, model, placeOf);
  const parentOf = (state: MermaidState): string | undefined =>
    state.parent && (regionParents.get(state.parent) ?? state.parent);
  const initials = addArrows(type, model, { placeOf, parentOf }, diagnostics);
  const mentions = groupBy(syntax.values(), (node) => node.name);
  const notes = groupBy(model.notes, (note) => note.target);
  const parallel = new Set(model.regions.map((region) => region.parent));
  for (const state of model.states) {
    if (state.kind === "start") continue;
    // Mermaid ends a statement at a semicolon, and makes states of it and of the words after it.
    if (state.id.includes(";"))
      diagnostics.push(
        error("syntax", [], "Mermaid takes this `;` for a state. Remove it, or write #59; in a label.", placeOf(state)),
      );
    if (state.kind === "embed")
      diagnostics.push(notCarried("An embedded diagram is drawn as one state.", placeOf(state)));
    const own = mentions.get(state.id) ?? [];
    const alias = own.find(
      ({ description, range, nameRange }) => description && nameRange && nameRange.start > range.start,
    )?.description;
    const texts = [
      ...state.descriptions.filter((text) => text !== alias),
      ...(notes.get(state.id) ?? []).map((note) => note.text),
    ];
    type.add("states", placeOf(state), {
      name: state.id,
      label: state.kind === "end" ? "final" : (alias && plainText(alias)) || undefined,
      kind: kindOf(state, own),
      initial: initials.has(state.id) || state.classes.includes("initial"),
      parent_state: parentOf(state),
      deep: kindOf(state, own) === "history" && (state.id === "[H*]" || state.classes.includes("deep")),
      is_parallel: parallel.has(state.id) || state.classes.includes("parallel"),
      ...describe(texts),
    });
  }
  return { type, settings: { semantics: "mermaid" }, title: model.title };
}

/** Mermaid has no syntax for a named history or final state, so a class of that name marks them. */
function kindOf(
  { kind, id, classes }: MermaidState,
  mentions: readonly SyntaxNode[],
): TypeDefinition["states"][number]["kind"] {
  if (kind === "end") return "final";
  if (/^\[H\*?\]$/.test(id)) return "history";
  const marks = [kind, ...mentions.map((mention) => mention.pseudo), ...classes];
  return STATE_KINDS.find((known) => known !== "state" && marks.includes(known));
}

/** `entry / x`, `exit / x` and `do / x` are actions. Any other description or note is documentation. */
function describe(texts: readonly string[]): Record<string, string> {
  const fields = groupBy(texts, (text) => /^\s*(entry|exit|do)\s*\//i.exec(text)?.[1]?.toLowerCase());
  return Object.fromEntries(
    [...fields].map(([field, lines]) =>
      field
        ? [`${field}_action`, lines.map((line) => plainText(line.slice(line.indexOf("/") + 1))).join(", ")]
        : ["doc", lines.map(plainText).join("\n")],
    ),
  );
}

/**
 * A region becomes a state of its own. But where every region of a state holds just one state, and no initial
 * arrow, those states are the regions, and have names. Returns the parent that takes such a region's place.
 */
function addRegions(
  type: Translation<Position>,
  model: Model,
  placeOf: (node: { ast: string }) => Position,
): Map<string, string> {
  const contents = groupBy(model.states, (state) => state.parent);
  const parents = new Map<string, string>();
  for (const [parent, regions] of groupBy(model.regions, (region) => region.parent)) {
    const areNamed = regions.every((region) => contents.get(region.id)?.length === 1);
    for (const [index, region] of regions.entries()) {
      if (areNamed) parents.set(region.id, parent);
      else type.add("states", placeOf(region), { name: region.id, label: `region ${index + 1}`, parent_state: parent });
    }
  }
  return parents;
}
