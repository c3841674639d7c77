import neo4j from "neo4j-driver";
import { MIGRATIONS } from "../../src/store/migrate.ts";

// JSON has one kind of number and Neo4j has two, so a dump lists the properties that are integers.
const INTEGERS = "[key IN keys(x) WHERE x[key] IS :: INTEGER]";

/** Every node and relationship of a database. A relationship names its ends by their places among the nodes. */
export async function dumpStore(database) {
  const nodes = await database.run(
    `MATCH (x) RETURN elementId(x) AS id, labels(x) AS labels, properties(x) AS properties, ${INTEGERS} AS integers`,
  );
  const relationships = await database.run(
    `MATCH (a)-[x]->(b)
     RETURN elementId(a) AS source, type(x) AS type, elementId(b) AS target, properties(x) AS properties, ${INTEGERS} AS integers`,
  );
  const places = new Map(nodes.map(({ id }, place) => [id, place]));
  return [
    ...nodes.map(({ id: _, ...node }) => node),
    ...relationships.map((each) => ({ ...each, source: places.get(each.source), target: places.get(each.target) })),
  ];
}

function typed({ properties, integers }) {
  return { ...properties, ...Object.fromEntries(integers.map((key) => [key, neo4j.int(properties[key])])) };
}

/** Makes the constraints and indexes of this format, and drops those of later ones. */
async function restoreSchema(database, format) {
  for (const [index, { schema }] of MIGRATIONS.entries()) {
    for (const statement of schema) {
      const [, rule] = /^CREATE ((?:CONSTRAINT|INDEX) \w+)/.exec(statement);
      await database.run(index < format ? statement : `DROP ${rule} IF EXISTS`);
    }
  }
}

/** Replaces all that a database holds with a dump. */
export async function loadStore(database, dump) {
  const nodes = dump.filter((entry) => entry.labels);
  const relationships = dump.filter((entry) => entry.type);
  await database.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS");
  await restoreSchema(database, nodes.find(({ labels }) => labels.includes("BehaviorStore")).properties.format);
  await database.run(
    `UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties WITH collect(n) AS nodes
     UNWIND $relationships AS each WITH each, nodes[toInteger(each.source)] AS a, nodes[toInteger(each.target)] AS b
     CREATE (a)-[r:$(each.type)]->(b) SET r = each.properties`,
    {
      nodes: nodes.map((node) => ({ ...node, properties: typed(node) })),
      relationships: relationships.map((each) => ({ ...each, properties: typed(each) })),
    },
  );
}
