import { batches } from "../src/model/collections.ts";
import { cellsFrom } from "../src/writer/rows.ts";
import { labels } from "./rows.ts";

const ROWS_A_QUERY = 10_000;

export async function indexForSweep(database, project) {
  await database.run(`CREATE INDEX \`sweep_${project}\` FOR (n:\`Element_${project}\`) ON (n.stable_id)`);
  await database.run("CALL db.awaitIndex($name)", { name: `sweep_${project}` });
}

/** What graph sync tools do: MERGE everything with an update tag, then delete what lacks it. Returns the work to time. */
export function prepareSweep(database, project, { parts, nodeTables, edgeTables }) {
  const element = `:\`Element_${project}\``;
  const all = ({ name, type, values }) =>
    parts.flatMap((part) => part.rows[name].map((row) => [...values(row), ...(type ? row.slice(-2) : [part.id])]));
  const own = `WITH n, row MATCH (owner${element} {stable_id: row[-1]}) MERGE (owner)-[r:AGGREGATES]->(n) SET r.tag = $tag`;
  const mergeNode = (label, map) =>
    `MERGE (n${element} {stable_id: row[0]}) ON CREATE SET n${labels(project, label)} SET n += ${map}, n.tag = $tag`;
  const partRows = parts.map(({ id, name, parent_id }) => [id, name, parent_id]);
  const steps = [
    [mergeNode("Part", "{name: row[1]}"), partRows],
    [`MATCH (n${element} {stable_id: row[0]}) ${own}`, partRows.slice(1)],
    ...nodeTables.map((table) => [`${mergeNode(table.label, table.map(cellsFrom(0)))} ${own}`, all(table)]),
    ...edgeTables.map((table) => [
      `MATCH (a${element} {stable_id: row[-2]}), (b${element} {stable_id: row[-1]})
       MERGE (a)-[r:${table.type} {stable_id: row[0]}]->(b) SET r += ${table.map(cellsFrom(0))}, r.tag = $tag`,
      all(table),
    ]),
  ].flatMap(([query, rows]) =>
    [...batches(rows, ROWS_A_QUERY)].map((batch) => [`UNWIND $rows AS row ${query}`, batch]),
  );

  return async () => {
    const tag = performance.now();
    for (const [query, rows] of steps) await database.run(query, { rows, tag });
    await database.run(`MATCH (n${element}) WHERE n.tag <> $tag DETACH DELETE n`, { tag });
    await database.run(`MATCH (${element})-[r]->() WHERE r.tag <> $tag DELETE r`, { tag });
  };
}
