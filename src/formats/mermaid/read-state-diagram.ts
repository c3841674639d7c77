import { state as stateDiagram } from "@mermaid-js/diagram-state";
import { type Reference, STATE_KINDS, type StateKind } from "../../model/bundle.ts";
import { groupBy } from "../../model/collections.ts";
import { type Diagnostic, error, type Position } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import { Translation } from "../translation.ts";
import { type Annotations, readAnnotations } from "./annotations.ts";
import { findChainedNesting } from "./chained-nesting.ts";
import {
  checkParse,
  type DiagramSource,
  notCarried,
  parseContext,
  type ReadDiagram,
  type SyntaxNode,
} from "./diagram.ts";
import { impliedName } from "./ids-from-names.ts";
import { mendStatements } from "./mend-statements.ts";
import { plainText } from "./plain-text.ts";
import { addArrows, type MermaidState, type Model } from "./state-arrows.ts";
import { reworded, warnOfSpacesInNames, warnOfTwoHomes } from "./state-slips.ts";
import { readStateTexts } from "./state-texts.ts";

type Parents = Map<string, string | undefined>;
type Naming = { name: string; label?: string };

export function readStateDiagram(
  source: DiagramSource,
  limits: Limits,
  diagnostics: Diagnostic[],
): ReadDiagram | undefined {
  const { text, kinds } = mendStatements(source, diagnostics);
  function refuseDepth(place: Position): undefined {
    diagnostics.push(limitError(limits, "nesting", [], "The diagram is nested too many levels deep", place));
  }
  const chained = findChainedNesting(text, limits.nesting);
  if (chained !== undefined) return refuseDepth(source.positionOf(chained));
  const parsed = stateDiagram.parse(text, parseContext(text, limits));
  if (!("ast" in parsed)) return undefined;
  const found = parsed.diagnostics.map((each) => reworded(each, text));
  const syntax = checkParse({ ...parsed, diagnostics: found }, source, limits, diagnostics);
  if (!syntax) return undefined;
  const { model } = parsed;
  const placeOf = ({ ast }: { ast: string }): Position => source.positionOf(syntax.get(ast)?.range.start ?? 0);

  const { parents, regions } = nest(model);
  // A chain that is written from the inside out shows its depth only now.
  const tooDeep = model.states.find(({ id }) => idPath(id, parents, limits.nesting + 2).length > limits.nesting + 1);
  if (tooDeep) return refuseDepth(placeOf(tooDeep));
  warnOfTwoHomes(parsed.ast, parents, source, diagnostics);
  const semicolons = model.states.filter(({ id }) => id.includes(";"));
  if (semicolons.length === 0) warnOfSpacesInNames(parsed.ast, { ...source, text }, diagnostics);
  for (const state of semicolons) {
    const message = "Mermaid takes this `;` for a state. Put each statement on a line of its own.";
    diagnostics.push(error("syntax", [], message, placeOf(state)));
  }

  const annotations = readAnnotations(source, diagnostics);
  const isExact = annotations !== undefined;
  const mentions = groupBy(syntax.values(), (node) => node.name);
  const aliasOf = (id: string): string | undefined => mentions.get(id)?.find(isAlias)?.description;
  const drawn = model.states.filter(({ kind }) => kind !== "start");
  const states = isExact ? inOrderOfDeclaration(drawn, mentions) : drawn;
  const namings = nameStates(states, aliasOf, parents, annotations);
  const referenceTo = (id: string): Reference =>
    isExact ? idPath(id, parents).map((step) => namings.get(step)?.name ?? step) : id;
  const parentOf = (id: string): Reference | undefined => {
    const parent = parents.get(id);
    return parent === undefined ? undefined : referenceTo(parent);
  };

  const type = new Translation<Position>();
  const actions = new Set<string>();
  function useAction(name: string, place: Position, details?: object): void {
    if (!actions.has(name)) type.add("actions", place, { name, ...details });
    actions.add(name);
  }
  for (const { value, place } of annotations?.action ?? []) useAction(value.name, place, value);
  for (const { region, label } of regions)
    type.add("states", placeOf(region), { name: region.id, label, parent_state: parentOf(region.id) });
  const surroundings = { isExact, parents, placeOf, referenceTo, useAction };
  const { initials, guards } = addArrows(type, model, surroundings, diagnostics);
  addConditions(type, annotations?.guard ?? [], guards);
  addEvents(type, annotations?.event ?? []);

  const notes = groupBy(model.notes, (note) => note.target);
  const parallel = new Set(model.regions.map((region) => region.parent));
  for (const state of states) {
    const { id, classes } = state;
    const place = placeOf(state);
    if (state.kind === "embed") diagnostics.push(notCarried("An embedded diagram is drawn as one state.", place));
    const alias = aliasOf(id);
    const descriptions = state.descriptions.filter((description) => description !== alias);
    const texts = readStateTexts([...descriptions, ...(notes.get(id) ?? []).map((note) => note.text)], isExact);
    for (const name of [...(texts.entry_actions ?? []), ...(texts.exit_actions ?? [])]) useAction(name, place);
    const kind = kindOf(state, [kinds.get(id), ...(mentions.get(id) ?? []).map((mention) => mention.pseudo)]);
    type.add("states", place, {
      ...namings.get(id),
      kind,
      initial: initials.has(id) || classes.includes("initial"),
      parent_state: parentOf(id),
      deep: kind === "history" && (id === "[H*]" || classes.includes("deep")),
      is_parallel: parallel.has(id) || classes.includes("parallel"),
      ...texts,
    });
  }
  return { type, settings: annotations?.machine[0]?.value ?? { semantics: "mermaid" } };
}

/** `state "Text" as id` */
function isAlias({ description, range, nameRange }: SyntaxNode): boolean {
  return Boolean(description && nameRange && nameRange.start > range.start);
}

/** The ids from the top down to this one, or the last `most` of them. */
function idPath(id: string, parents: Parents, most = Number.POSITIVE_INFINITY): string[] {
  const path: string[] = [];
  for (let step: string | undefined = id; step !== undefined && path.length < most; step = parents.get(step))
    path.push(step);
  return path.reverse();
}

/** An initial arrow may name a state above the line that declares it. */
function inOrderOfDeclaration(
  states: readonly MermaidState[],
  mentions: ReadonlyMap<string | undefined, SyntaxNode[]>,
): MermaidState[] {
  const offsetOf = ({ id }: MermaidState): number => {
    const own = mentions.get(id) ?? [];
    return (own.find((mention) => isAlias(mention) || mention.pseudo) ?? own[0])?.range.start ?? Number.MAX_VALUE;
  };
  const placed = states.map((state) => ({ state, offset: offsetOf(state) }));
  return placed.sort((a, b) => a.offset - b.offset).map(({ state }) => state);
}

/** Mermaid's ids are the names, and aliases the labels. Only an exact diagram can give a state another name. */
function nameStates(
  states: readonly MermaidState[],
  aliasOf: (id: string) => string | undefined,
  parents: Parents,
  annotations: Annotations | undefined,
): Map<string, Naming> {
  const stated = new Map(annotations?.state.map(({ value: { id, ...naming } }) => [id, naming]));
  const taken = new Set<string>();
  function namingOf({ id, kind, markdown }: MermaidState): Naming {
    const label = kind === "end" ? "final" : plainText(aliasOf(id) ?? "", markdown?.includes(0)) || undefined;
    if (!annotations) return { name: id, label };
    const wanted = stated.get(id)?.name ?? impliedName(id, label);
    const onLevel = JSON.stringify([parents.get(id), wanted]);
    const name = taken.has(onLevel) ? id : wanted;
    taken.add(onLevel);
    return { name, label: stated.get(id)?.label ?? (label === name ? undefined : label) };
  }
  return new Map(states.map((state) => [state.id, namingOf(state)]));
}

/** A type that lists one guard must list them all, or the others would look like slips. */
function addConditions(
  type: Translation<Position>,
  conditions: Annotations["guard"],
  used: ReadonlyMap<string, Position>,
): void {
  if (conditions.length === 0) return;
  const listed = new Set(conditions.map(({ value }) => value.name));
  for (const { value, place } of conditions) type.add("guards", place, value);
  for (const [name, place] of used) if (!listed.has(name)) type.add("guards", place, { name });
}

/** The same holds for events. */
function addEvents(type: Translation<Position>, stated: Annotations["event"]): void {
  if (stated.length === 0) return;
  const used = [
    ...type.entriesOf("transitions").map(({ entry, place }) => ({ names: entry.events ?? [entry.event], place })),
    ...type.entriesOf("actions").map(({ entry, place }) => ({ names: entry.raises ?? [], place })),
  ];
  const listed = new Set(stated.map(({ value }) => value.name));
  for (const { value, place } of stated) type.add("events", place, value);
  for (const { names, place } of used) {
    for (const name of names) {
      if (name === undefined || listed.has(name)) continue;
      listed.add(name);
      type.add("events", place, { name });
    }
  }
}

/** Mermaid has no syntax for a named history or final state, so a class of that name marks them. */
function kindOf({ kind, id, classes }: MermaidState, declared: readonly (string | undefined)[]): StateKind | undefined {
  if (kind === "end") return "final";
  if (/^\[H\*?\]$/.test(id)) return "history";
  const marks = [kind, ...declared, ...classes];
  return STATE_KINDS.find((known) => known !== "state" && marks.includes(known));
}

/**
 * A region becomes a state of its own. But where every region of a state holds just one state, and no initial
 * arrow, those states are the regions, and have names.
 */
function nest(model: Model): { parents: Parents; regions: { region: Model["regions"][number]; label: string }[] } {
  const contents = groupBy(model.states, (state) => state.parent);
  const parents: Parents = new Map(model.states.map(({ id, parent }) => [id, parent]));
  const regions = [...groupBy(model.regions, (region) => region.parent)].flatMap(([parent, own]) => {
    const areNamed = own.every((region) => contents.get(region.id)?.length === 1);
    for (const region of own) {
      for (const { id } of areNamed ? (contents.get(region.id) ?? []) : [region]) parents.set(id, parent);
    }
    return areNamed ? [] : own.map((region, index) => ({ region, label: `region ${index + 1}` }));
  });
  return { parents, regions };
}
