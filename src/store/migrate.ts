import { setTimeout as sleep } from "node:timers/promises";
import { Neo4jError } from "neo4j-driver";
import pRetry from "p-retry";
import { type Database, lock, type RunQuery } from "./database.ts";

export interface Migration {
  /** Schema cannot share a transaction with data, so these must be safe to run twice. */
  schema: string[];
  /** Runs once, in the transaction that records the new format. */
  data?: (run: RunQuery) => Promise<void>;
}

const unique = (name: string, label: string, key: string): string =>
  `CREATE CONSTRAINT ${name} IF NOT EXISTS FOR (n:${label}) REQUIRE n.${key} IS UNIQUE`;
const index = (name: string, label: string, ...keys: string[]): string =>
  `CREATE INDEX ${name} IF NOT EXISTS FOR (n:${label}) ON (${keys.map((key) => `n.${key}`).join(", ")})`;

/** Entry N leads to format N + 1. Append only: users' databases have run the ones that are here. */
export const MIGRATIONS: readonly Migration[] = [
  {
    // All on labels of our own. On a label that other writers share, ours could block theirs.
    schema: [
      unique("behavior_store", "BehaviorStore", "id"),
      unique("behavior_project", "BehaviorProject", "id"),
      unique("behavior_model", "BehaviorModel", "key"),
      index("behavior_model_project", "BehaviorModel", "project"),
      index("behavior_revision", "BehaviorRevision", "model_key"),
      unique("behavior_archive", "BehaviorArchive", "key"),
      index("behavior_archive_unswept", "BehaviorArchive", "unswept"),
      unique("behavior_blob", "BehaviorBlob", "key"),
      unique("behavior_anchor", "BehaviorAnchor", "key"),
      unique("behavior_job", "BehaviorJob", "id"),
      index("behavior_job_order", "BehaviorJob", "project", "sequence"),
      index("behavior_job_end", "BehaviorJob", "ended_at"),
      index("behavior_open_job", "BehaviorOpenJob", "project"),
    ],
  },
  // Format 2 adds the second encoding. Nothing is rewritten, since each outline and type says which encoding it has.
  // The new number keeps out older releases, which would misread what is stored from now on.
  { schema: [] },
  // Format 3 adds the third encoding, which has data. An older release would run such a model without it.
  { schema: [] },
];

export class NewerFormat extends Error {}

/** Brings the database to the current format. Instances may run this at the same time. */
export async function migrate(database: Database, migrations: readonly Migration[] = MIGRATIONS): Promise<void> {
  const [store] = await database.run<{ format: number }>("MATCH (s:BehaviorStore {id: 1}) RETURN s.format AS format");
  const found = store?.format ?? 0;
  if (found > migrations.length) {
    throw new NewerFormat(
      `The database holds format ${found}, and this release reads up to format ${migrations.length}. Upgrade behavior-projector.`,
    );
  }
  for (const [format, { schema, data }] of migrations.entries()) {
    if (format < found) continue;
    for (const statement of schema) await changeSchema(database, statement);
    await awaitIndexes(database);
    const transaction = database.begin({});
    try {
      const [current] = await transaction.run<{ format: number }>(
        `MERGE (s:BehaviorStore {id: 1}) ${lock("s")} RETURN coalesce(s.format, 0) AS format`,
      );
      if (current?.format !== format) continue;
      await data?.(transaction.run);
      await transaction.run("MATCH (s:BehaviorStore {id: 1}) SET s.format = toInteger($next)", { next: format + 1 });
      await transaction.commit();
    } finally {
      await transaction.close();
    }
  }
}

/** `IF NOT EXISTS` does not cover a rule that another instance is creating at this moment. */
async function changeSchema(database: Database, statement: string): Promise<void> {
  await pRetry(() => database.run(statement), {
    retries: 9,
    minTimeout: 40,
    factor: 1.35,
    randomize: true,
    shouldRetry: ({ error }) => error instanceof Neo4jError && error.code.includes(".Schema."),
  });
}

/** `db.awaitIndexes()` would wait for other writers' indexes too. */
async function awaitIndexes(database: Database): Promise<void> {
  const building = "SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'behavior_' AND state = 'POPULATING'";
  while ((await database.run(building)).length > 0) await sleep(50);
}
