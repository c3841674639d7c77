import { OWN_LABEL, RECORD_KINDS } from "../src/store/graph-kinds.ts";
import { walk } from "../test/support/models.ts";

const NODE_KINDS = ["states", "actions", "control_nodes"];
const EDGE_KINDS = ["transitions", "successions"];

/** The baselines write the product's own properties, less those that are null throughout the benchmark's model. */
function table(name, records) {
  const kind = RECORD_KINDS[name];
  const sample = records.map((record) => kind.values(record));
  const used = kind.columns.flatMap((_, index) => (sample.some((values) => values[index] !== null) ? [index] : []));
  return {
    ...kind,
    name,
    map: `{${used.map((column, index) => `${kind.columns[column]}: row[${index}]`).join(", ")}}`,
    row(record) {
      const values = kind.values(record);
      return used.map((column) => values[column]);
    },
  };
}

/** A model as the baselines take it. Making this is not timed. */
export function rowsOf(model) {
  const { outline, records } = walk(model);
  const sample = [...records.values()].slice(0, 10);
  const tables = (names) =>
    names.map((name) =>
      table(
        name,
        sample.flatMap((part) => part[name]),
      ),
    );
  return { parts: outline.parts, records, nodeTables: tables(NODE_KINDS), edgeTables: tables(EDGE_KINDS) };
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
