import { join } from "node:path";
import { runCommand } from "./run-command.ts";

/** Neo4j 5.26 supports these and no others. */
const SUPPORTED_VERSIONS = ["17", "21"];

/** The Java of `JAVA_HOME` or of the path that can run Neo4j, or else what was found instead. */
export async function findJava(): Promise<{ command: string } | { found: string }> {
  const candidates = [...(process.env.JAVA_HOME ? [join(process.env.JAVA_HOME, "bin", "java")] : []), "java"];
  const others: string[] = [];
  for (const command of candidates) {
    const version = /version "(?:1\.)?(\d+)/.exec((await runCommand(command, ["-version"])).output)?.[1];
    if (version === undefined) continue;
    if (SUPPORTED_VERSIONS.includes(version)) return { command };
    others.push(`${command} is Java ${version}`);
  }
  return { found: others.join(" and ") || "no Java was found" };
}
