import { startTestNeo4j } from "./neo4j.ts";

export default async function setup({ provide }) {
  const { connection, stop } = await startTestNeo4j();
  provide("neo4j", connection);
  return stop;
}
