import { batches } from "../../model/collections.ts";
import { count } from "../../model/count.ts";
import type { PartOutline } from "../../records/outline.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { compareViews } from "../../views/compare-views.ts";
import { shapeSystemView } from "../../views/system-view.ts";
import { isWorthDrawing, markedViews, partViews } from "../part-views.ts";
import { matrixTable } from "../tables/matrix-table.ts";
import type { Table } from "../tables/table.ts";
import { transitionsTable } from "../tables/transitions-table.ts";
import { variablesTable } from "../tables/variables-table.ts";
import { changeList } from "./changes-section.ts";
import { aside, badge, type Content, filledTable, table, tag, tagWith } from "./html.ts";
import type { Pictures } from "./pictures.ts";
import { CHANGE_WORDS, type PartGroup, type ReportSubject } from "./report-subject.ts";

const MOST_MATRIX_CELLS = 5000;
/** About as many letters as fit across a printed page. A wider matrix is cut into several. */
const PAGE_LETTERS = 100;
const LETTERS_BETWEEN_CELLS = 3;

/** The part and those directly inside it, or nothing where it holds none. */
export async function systemFigure(
  { model, comparison }: ReportSubject,
  part: PartOutline,
  pictures: Pictures,
): Promise<Content> {
  const viewIn = (version?: OpenedModel) => {
    const own = version?.tree.get(part.id);
    return version && own && shapeSystemView(version.tree, { model: null, revision: null }, own);
  };
  const view = comparison ? compareViews(viewIn(comparison.before?.model), viewIn(model)) : viewIn(model);
  const holdsParts = view?.parts.some(({ parent_id }) => parent_id !== null);
  return view && holdsParts && pictures.draw(view, `The system view of ${part.name}`);
}

/** The first part's path, and how many more it stands for. */
export function groupTitle({ model }: ReportSubject, { parts, changes }: PartGroup, isShort = false): Content {
  const path = model.tree.pathOf(parts[0]);
  const change = changes.find(({ kind }) => kind === "part")?.change ?? (changes.length > 0 && "updated");
  return [
    (isShort && path.slice(model.root.name.length + 1)) || path,
    parts.length > 1 && ` and ${(parts.length - 1).toLocaleString("en")} more`,
    change && [" ", badge(CHANGE_WORDS[change])],
  ];
}

export async function partSection(subject: ReportSubject, group: PartGroup, pictures: Pictures): Promise<Content> {
  const { model, comparison } = subject;
  const { anchor, parts, changes } = group;
  const [part] = parts;
  const { state, action } =
    changes.length > 0 ? markedViews(comparison?.before?.model, model, part.id, changes) : partViews(model, part);
  const transitions = transitionsTable(model, [part]);
  const contents = [
    // The root's stands at the head of the report.
    part !== model.root && (await systemFigure(subject, part, pictures)),
    isWorthDrawing(state) && (await pictures.draw(state, `The state diagram of ${part.name}`)),
    ownTable(variablesTable(model, [part]), "Variables"),
    ownTable(transitions, "Transitions"),
    transitions.rows.length > 0 && matrices(model, part),
    isWorthDrawing(action) && (await pictures.draw(action, `The activity diagram of ${part.name}`)),
  ];
  const inside = [...model.tree.childrenOf(part).values()].map(model.tree.pathOf);
  const facts = [
    part.label && part.label !== part.name && `Type: ${part.label}. `,
    parts.length > 1 && `The same holds for ${parts.slice(1).map(model.tree.pathOf).join(", ")}. `,
    inside.length > 0 && ["It holds ", subject.links(inside), ". "],
    !part.has_states && "It has no state machine.",
  ];
  // All of a new part is new, which its heading says.
  const isNew = changes.some(({ kind, before }) => kind === "part" && !before);
  const head = [tag("h3", groupTitle(subject, group)), facts.some(Boolean) && aside(facts)];
  return tagWith("section", { id: anchor }, head, !isNew && changeList(changes), contents);
}

/** Without the column that names the part. */
function ownTable({ columns, rows }: Table, caption: string): Content {
  const cut = (row: readonly string[]): string[] => row.slice(1);
  return filledTable(cut(columns), rows.map(cut), caption);
}

function matrices(model: OpenedModel, part: PartOutline): Content {
  const { states, transitions } = behaviorOf({ type: model.typeOf(part) }).machine;
  const events = new Set([
    ...model.typeOf(part).events.map(({ name }) => name),
    ...transitions.flatMap((each) => each.events),
  ]);
  if (states.length * events.size > MOST_MATRIX_CELLS) {
    const size = `${count(states.length, "state")} by ${count(events.size, "event")}`;
    return aside(`The matrix of ${size} is too large for a page. The table command writes it as CSV.`);
  }
  const { columns, rows } = matrixTable(model, [part]);
  const widthOf = (column: number): number =>
    [columns, ...rows]
      .flatMap((row) => row[column]?.split(" ") ?? [])
      .reduce((widest, { length }) => Math.max(widest, length), 0) + LETTERS_BETWEEN_CELLS;
  const pages = batches([...columns.keys()].slice(2), PAGE_LETTERS - widthOf(1), widthOf);
  return Array.from(pages, (page, index) => {
    const cut = (row: readonly string[]): string[] => [1, ...page].map((column) => row[column] ?? "");
    return table(
      cut(columns),
      rows.map(cut),
      index === 0 ? "States by events (empty: ignored)" : "States by events, continued",
    );
  });
}
