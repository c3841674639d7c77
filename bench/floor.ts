import { batches } from "../src/model/collections.ts";
import { toColumn, unpacked } from "../src/writer/columns.ts";
import { labels } from "./rows.ts";

const PARTS_A_QUERY = 100;

/**
 * The fastest bare CREATE of the graph that we know: one transaction, no index, no look-up of a state or action,
 * edges by position, rows joined into columns, all queries pipelined and planned beforehand. Returns the work to time.
 */
export async function prepareFloor(database, project, { parts, nodeTables, edgeTables }) {
  const cell = (index) => `table[${index}][i]`;
  const eachRowOf = (name) =>
    `WITH ${unpacked(`$batch.${name}`)} AS table UNWIND range(0, size(table[0]) - 1) AS i WITH table, i`;
  const createNodes = nodeTables.map(
    ({ name, label, map }) => `CALL (owners) { ${eachRowOf(name)}, owners[toInteger(table[-1][i])] AS owner
       CREATE (owner)-[:AGGREGATES]->(n${labels(project, label)} ${map(cell)}) RETURN collect(n) AS ${name} }`,
  );
  const createEdges = edgeTables.map(
    ({ name, type, map }) => `CALL (nodes) {
       ${eachRowOf(name)}, nodes[toInteger(table[-2][i])] AS a, nodes[toInteger(table[-1][i])] AS b
       CREATE (a)-[:${type} ${map(cell)}]->(b) }`,
  );
  const create = `UNWIND $batch.parts AS part
    CREATE (owner${labels(project, "Part")} {stable_id: part[0], name: part[1]}) WITH collect(owner) AS owners
    ${createNodes.join("\n")}
    WITH owners, ${nodeTables.map(({ name }) => name).join(" + ")} AS nodes
    ${createEdges.join("\n")}
    RETURN [owner IN owners | elementId(owner)] AS owners`;
  const link = `UNWIND $pairs AS pair MATCH (a) WHERE elementId(a) = pair[0] MATCH (b) WHERE elementId(b) = pair[1]
    CREATE (a)-[:AGGREGATES]->(b)`;

  const queries = [...batches(parts, PARTS_A_QUERY)].map((batch) => {
    const nodes = nodeTables.flatMap(({ name }) => batch.flatMap((part) => part.rows[name]));
    const positions = new Map(nodes.map(([id], position) => [id, position]));
    const pack = ({ name, values }, links) => {
      const rows = batch.flatMap((part, owner) => part.rows[name].map((row) => [...values(row), ...links(row, owner)]));
      return [name, rows[0]?.map((_, index) => toColumn(rows.map((row) => row[index]))) ?? [[]]];
    };
    return Object.fromEntries([
      ["parts", batch.map(({ id, name }) => [id, name])],
      ...nodeTables.map((table) => pack(table, (_, owner) => [owner])),
      ...edgeTables.map((table) => pack(table, (row) => row.slice(-2).map((id) => positions.get(id)))),
    ]);
  });
  const rehearsal = database.begin({});
  for (const batch of queries.slice(0, 2)) await rehearsal.run(create, { batch });
  await rehearsal.close();

  return async () => {
    const transaction = database.begin({});
    const results = [];
    for (const batch of queries) {
      results.push(transaction.run(create, { batch }));
      // Lets this query leave before the next is packed.
      await new Promise(setImmediate);
    }
    const owners = (await Promise.all(results)).flatMap(([row]) => row.owners);
    const elements = new Map(parts.map(({ id }, index) => [id, owners[index]]));
    await transaction.run(link, {
      pairs: parts.slice(1).map(({ id, parent_id }) => [elements.get(parent_id), elements.get(id)]),
    });
    await transaction.commit();
    await transaction.close();
  };
}
