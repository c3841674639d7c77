import { beforeAll } from "vitest";
import { Database } from "../../src/store/database.ts";
import { connection } from "./harness.ts";

// An earlier file may have killed a service in the middle of a job, which this file's services would count or run.
beforeAll(async () => {
  const database = new Database(connection);
  await database.run('MATCH (j:BehaviorOpenJob) WHERE j.project STARTS WITH "t-" DELETE j');
  await database.close();
});
