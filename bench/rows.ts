import { OWN_LABEL, RECORD_KINDS, toRows } from "../src/store/graph-kinds.ts";
import { propertyMap } from "../src/writer/rows.ts";
import { walk } from "../test/support/models.ts";

const NODE_KINDS = ["states", "actions", "control_nodes"];
const EDGE_KINDS = ["transitions", "successions"];

/** The baselines write the product's own properties, less those that are null throughout the benchmark's model. */
function table(name, sample) {
  const kind = RECORD_KINDS[name];
  const used = [...kind.fields.keys()].filter((index) =>
    sample.some((rows) => rows[name].some((row) => row[index] !== null)),
  );
  const lean = { ...kind, fields: used.map((index) => kind.fields[index]) };
  return { ...kind, name, map: (cell) => propertyMap(lean, cell), values: (row) => used.map((index) => row[index]) };
}

/** A model as the baselines take it. Making this is not timed. */
export function rowsOf(model) {
  const { outline, records } = walk(model);
  const parts = outline.parts.map((part) => ({ ...part, rows: toRows(records.get(part.id)) }));
  const sample = parts.slice(0, 10).map((part) => part.rows);
  const tables = (names) => names.map((name) => table(name, sample));
  return { parts, nodeTables: tables(NODE_KINDS), edgeTables: tables(EDGE_KINDS) };
}

export function labels(project, label) {
  return `:\`Element_${project}\`:\`${label}_${project}\`:${OWN_LABEL}`;
}

/** Elements, and relationships between elements. */
export async function countGraph(database, project) {
  const element = `\`Element_${project}\``;
  const [counts] = await database.run(`RETURN COUNT { (:${element}) } AS nodes, COUNT { (:${element})-->() } AS edges`);
  return counts;
}
