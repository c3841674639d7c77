/** Cypher with `_P` standing for the project's label suffix, as in `State_P`. */
export function inProject(project, cypher) {
  return cypher.replace(/\b(\w+)_P\b/g, (_, label) => `\`${label}_${project}\``);
}

const sorted = (properties) => JSON.stringify(Object.entries(properties).sort());

/** Every element of a project and every relationship at one, as sorted lines that do not name the project. */
export async function dumpGraph(database, project) {
  const run = (cypher) => database.run(inProject(project, cypher));
  const nodes = await run("MATCH (n:Element_P) RETURN labels(n) AS labels, properties(n) AS properties");
  const edges = await run(
    `MATCH (:Element_P)-[r]-() WITH DISTINCT r, startNode(r) AS a, endNode(r) AS b
     RETURN coalesce(a.stable_id, a.seal, "anchor") AS source, type(r) AS type, b.stable_id AS target, properties(r) AS properties`,
  );
  return {
    nodes: nodes
      .map(
        ({ labels, properties }) =>
          `${labels.map((label) => label.replace(project, "P")).sort()} ${sorted(properties)}`,
      )
      .sort(),
    edges: edges
      .map(({ source, type, target, properties }) => `${source} ${type} ${target} ${sorted(properties)}`)
      .sort(),
  };
}
