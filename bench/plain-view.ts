// The usual way to serve a view, as a process of its own: one indexed, auto-commit Cypher traversal for each request.
// It logs nothing, and shapes the answer in Cypher.

import express from "express";
import neo4j from "neo4j-driver";

const { connection, project } = JSON.parse(process.env.PLAIN_VIEW);
const driver = neo4j.driver(connection.uri, neo4j.auth.basic(connection.username, connection.password), {
  disableLosslessIntegers: true,
  notificationFilter: { minimumSeverityLevel: "OFF" },
});
const label = (name) => `\`${name}_${project}\``;

const STATE_VIEW = `
  MATCH (p:${label("Element")} {stable_id: $id})
  WITH p, [(p)-[:AGGREGATES]->(s:${label("State")}) | s] AS states
  RETURN {id: p.stable_id, name: p.name} AS part,
    [s IN states | s {.id, .name, .state_type, .kind, .parent_state, .parent_part, parent_part_id: $id, .is_initial,
                      .is_parallel, .entry_action, .exit_action, .do_action, .doc}] AS states,
    COLLECT { UNWIND states AS a MATCH (a)-[t:TRANSITION]->(b)
              RETURN t {id: t.stable_id, source: a.stable_id, target: b.stable_id, .trigger, .guard, .effect} } AS transitions`;

const ACTION_VIEW = `
  MATCH (root:${label("Element")} {stable_id: $id})
  WITH root, COLLECT { MATCH (root)(()-[:AGGREGATES]->(:${label("Part")}))*(p)-[:AGGREGATES]->(n:${label("Action")})
                       RETURN {n: n, part: p.stable_id} } AS found
  RETURN {id: root.stable_id, name: root.name, type: "part"} AS root,
    [f IN found WHERE NOT f.n.is_control_node | {id: f.n.stable_id, name: f.n.name, action_type: f.n.action_type,
      parent_part: f.n.parent_part, parent_part_id: f.part}] AS actions,
    [f IN found WHERE f.n.is_control_node | {id: f.n.stable_id, name: f.n.name, node_type: f.n.node_type,
      parent_part: f.n.parent_part, parent_part_id: f.part}] AS control_nodes,
    COLLECT { UNWIND found AS f WITH f.n AS a MATCH (a)-[s:SUCCESSION]->(b)
              RETURN {id: s.stable_id, source: a.stable_id, target: b.stable_id, guard: s.guard} } AS successions`;

const serve = (query) => async (request, response) => {
  const session = driver.session({ database: connection.database, defaultAccessMode: "READ" });
  try {
    response.json((await session.run(query, { id: request.query.view_id })).records[0].toObject());
  } finally {
    await session.close();
  }
};

const server = express()
  .disable("etag")
  .get("/systems-model/state-view", serve(STATE_VIEW))
  .get("/systems-model/action-view", serve(ACTION_VIEW))
  .listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on("disconnect", () => process.exit());
