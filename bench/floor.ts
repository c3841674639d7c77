import { batches } from "../src/records/collections.ts";
import { labels } from "./rows.ts";

const PARTS_A_QUERY = 100;

/**
 * The fastest bare CREATE of the graph that we know: one transaction, no index, no look-up of a state or action,
 * edges by position among a part's nodes, all queries pipelined and planned beforehand. Returns the work to time.
 */
export async function prepareFloor(database, project, { parts, records, nodeTables, edgeTables }) {
  const createNodes = nodeTables.map(
    ({ name, label, map }) => `CALL (part, owner) {
       UNWIND part.${name} AS row CREATE (owner)-[:AGGREGATES]->(n${labels(project, label)} ${map}) RETURN collect(n) AS ${name} }`,
  );
  const createEdges = edgeTables.map(
    ({ name, type, map }) => `CALL (part, nodes) {
       UNWIND part.${name} AS row WITH row, nodes[toInteger(row[-2])] AS a, nodes[toInteger(row[-1])] AS b
       CREATE (a)-[:${type} ${map}]->(b) }`,
  );
  const create = `UNWIND $parts AS part
    CREATE (owner${labels(project, "Part")} {stable_id: part.id, name: part.name}) WITH part, owner
    ${createNodes.join("\n")}
    WITH part, owner, ${nodeTables.map(({ name }) => name).join(" + ")} AS nodes
    ${createEdges.join("\n")}
    RETURN collect(elementId(owner)) AS owners`;
  const link = `UNWIND $pairs AS pair MATCH (a) WHERE elementId(a) = pair[0] MATCH (b) WHERE elementId(b) = pair[1]
    CREATE (a)-[:AGGREGATES]->(b)`;

  const rows = parts.map(({ id, name }) => {
    const own = records.get(id);
    const places = new Map(
      nodeTables.flatMap((table) => own[table.name]).map((record, place) => [record.stable_id, place]),
    );
    const lists = [
      ...nodeTables.map((table) => [table.name, own[table.name].map(table.row)]),
      ...edgeTables.map((table) => [
        table.name,
        own[table.name].map((edge) => [...table.row(edge), ...table.ends.map((end) => places.get(edge[end]))]),
      ]),
    ];
    return { id, name, ...Object.fromEntries(lists) };
  });
  const queries = [...batches(rows, PARTS_A_QUERY)];
  const rehearsal = database.begin({});
  for (const batch of queries.slice(0, 2)) await rehearsal.run(create, { parts: batch });
  await rehearsal.close();

  return async () => {
    const transaction = database.begin({});
    const results = [];
    for (const batch of queries) {
      results.push(transaction.run(create, { parts: batch }));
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
