import { SetupError } from "../setup-error.ts";
import { dockerEngine } from "./docker-engine.ts";
import type { Engine, EngineChoice, EngineOptions } from "./engine.ts";
import { findDocker } from "./find-docker.ts";
import { findJava } from "./find-java.ts";
import { javaEngine } from "./java-engine.ts";

const INSTALL_JAVA =
  "Install them (`apt install openjdk-21-jre-headless maven`, `brew install openjdk@21 maven`), and point JAVA_HOME at that Java if it is not first on the path.";

/** With `auto`, Docker where one answers that suits, and else Java. */
export async function chooseEngine(choice: EngineChoice, options: EngineOptions): Promise<Engine> {
  const docker = choice === "java" ? undefined : await findDocker();
  if (docker && (choice === "docker" || !docker.drawback)) {
    if (docker.drawback) options.progress(`Using Docker as NEO4J_ENGINE says, although it ${docker.drawback}`);
    return dockerEngine(docker, options);
  }
  if (choice === "docker") {
    throw new SetupError(
      "NEO4J_ENGINE is docker, and `docker info` reaches no engine. Start Docker, or set NEO4J_ENGINE=java or NEO4J_URI.",
    );
  }

  const java = await findJava();
  if ("command" in java) {
    if (docker) options.progress(`Using Java, since Docker ${docker.drawback}. NEO4J_ENGINE chooses`);
    return javaEngine(java.command, options);
  }
  const whyJava =
    choice === "java" ? "NEO4J_ENGINE is java" : docker ? `Docker ${docker.drawback}` : "Docker does not answer";
  throw new SetupError(
    `${whyJava}. The private Neo4j then needs Java 17 or 21 and Maven, and ${java.found}. ${INSTALL_JAVA} Or set NEO4J_URI, or run Docker and set NEO4J_ENGINE=docker.`,
  );
}
