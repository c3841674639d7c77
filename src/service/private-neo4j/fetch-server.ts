import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import envPaths from "env-paths";
import spawn, { type SubprocessError } from "nano-spawn";
import { SetupError } from "../setup-error.ts";
import { NEO4J_VERSION } from "./engine.ts";
import { lastLines } from "./run-command.ts";

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>${NEO4J_VERSION}</version></dependency>
  </dependencies>
</project>
`;
const PROGRESS_MS = 3000;

/** The folder of Neo4j's jars, fetched once for each user. Neo4j is under the GPL, so we fetch it and never ship it. */
export async function fetchServer(progress: (message: string) => void): Promise<string> {
  const { cache } = envPaths("behavior-projector", { suffix: "" });
  const jars = join(cache, `neo4j-${NEO4J_VERSION}`);
  if (existsSync(jars)) return jars;

  progress(`Downloading Neo4j ${NEO4J_VERSION} with Maven (about 125 MB, once) into ${jars}`);
  await mkdir(cache, { recursive: true });
  const scratch = await mkdtemp(join(cache, "download-"));
  try {
    await writeFile(join(scratch, "pom.xml"), POM);
    await runMaven(scratch, progress);
    // The folder appears whole or not at all. If it is there by now, another process was faster.
    await rename(join(scratch, "lib"), jars).catch((thrown) => (existsSync(jars) ? undefined : Promise.reject(thrown)));
    return jars;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function runMaven(cwd: string, progress: (message: string) => void): Promise<void> {
  const args = ["-B", "dependency:copy-dependencies", "-DoutputDirectory=lib", "-DincludeScope=runtime"];
  const errors: string[] = [];
  let files = 0;
  const timer = setInterval(() => progress(`Downloading Neo4j: ${files} files so far`), PROGRESS_MS);
  try {
    for await (const line of spawn("mvn", args, { cwd, stdin: "ignore", stderr: "inherit" }).stdout) {
      if (line.includes("Downloaded from")) files++;
      if (line.startsWith("[ERROR]")) errors.push(line);
    }
  } catch (thrown) {
    const advice =
      "Install it (`apt install maven`, `brew install maven`), set NEO4J_URI, or run Docker and set NEO4J_ENGINE=docker.";
    // Only a program that could not be started fails with a cause.
    throw new SetupError(
      (thrown as SubprocessError).cause
        ? `Maven is needed once, to download Neo4j, and \`mvn\` was not found. ${advice}`
        : `Maven could not download Neo4j. Check the network and try again.\n${lastLines(errors.join("\n"))}`,
    );
  } finally {
    clearInterval(timer);
  }
}
