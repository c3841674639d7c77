import { BlockList, isIPv6 } from "node:net";
import envPaths from "env-paths";
import * as z from "zod";
import { wholeNumber } from "../api/route.ts";
import { tokensSchema } from "../api/tokens.ts";
import { DEFAULT_LIMITS } from "../model/limits.ts";
import { DEFAULT_PICTURE_LIMITS } from "../render/picture-formats.ts";
import { DEFAULT_EXPLORE_LIMITS, HIGHEST_CONFIGURATIONS, HIGHEST_MEMORY_MIB } from "../system/search/limits.ts";
import { DEFAULT_MOST_ARROWS } from "../views/item-arrows.ts";
import { DEFAULT_PORT } from "./default-port.ts";
import { ENGINE_CHOICES } from "./private-neo4j/engine.ts";
import { SetupError } from "./setup-error.ts";

const list = z.string().transform((text) => text.split(",").flatMap((entry) => entry.trim() || []));
const seconds = z.coerce.number("Expected a number of seconds.").min(0.1).max(2_000_000);

const origin = z.string().transform((text, context) => {
  const parsed = text === "*" ? text : URL.parse(text)?.origin;
  if (parsed && parsed !== "null") return parsed;
  context.addIssue("Expected origins such as https://app.example.com, joined by commas.");
  return z.NEVER;
});

const neo4jUri = z
  .string()
  .regex(
    /^(bolt|neo4j)(\+s|\+ssc)?:\/\/[^@]+$/,
    "Expected bolt://host:port or neo4j://host:port, with no user or password in it.",
  )
  .refine(URL.canParse, "This is not a URI.");

/** Each setting is an environment variable, and a flag of `serve` with the same name in lower case. */
export const SETTINGS = z.object({
  PORT: wholeNumber(0, 65_535).default(DEFAULT_PORT).describe("The port to listen on. 0 takes a free one."),
  HOST: z.string().default("127.0.0.1").describe("The address to listen on."),
  NEO4J_URI: neo4jUri.optional().describe("The Neo4j to use. Without it, a private one is started."),
  NEO4J_USERNAME: z.string().default("neo4j").describe("The user at NEO4J_URI."),
  NEO4J_PASSWORD: z.string().optional().describe("That user's password."),
  NEO4J_DATABASE: z.string().default("neo4j").describe("The database at NEO4J_URI."),
  DATA_DIR: z
    .string()
    .default(envPaths("behavior-projector", { suffix: "" }).data)
    .describe("Where the private Neo4j keeps its data."),
  NEO4J_ENGINE: z.enum(ENGINE_CHOICES).default("auto").describe("What runs the private Neo4j: auto, docker or java."),
  NEO4J_HEAP: z
    .string()
    .regex(/^\d+[mg]$/i, "Expected a size such as 4g or 512m.")
    .optional()
    .describe("The private Neo4j's heap, such as 4g. By default a quarter of memory, or in Docker 512m to 2g."),
  API_TOKENS: tokensSchema.optional().describe("token:role:project entries, joined by commas."),
  ALLOW_UNAUTHENTICATED_ACCESS: z
    .stringbool("Expected true or false.")
    .default(false)
    .describe("Serve on an address other than loopback without tokens."),
  CORS_ORIGINS: list
    .pipe(z.array(origin))
    .default([])
    .describe("Origins whose pages may call the service, joined by commas."),
  ALLOWED_HOSTS: list.default([]).describe("Domain names by which a service without tokens may be reached."),
  LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"])
    .default("info")
    .describe("The least severe level that is logged."),
  JOB_CONCURRENCY: wholeNumber(0, 64)
    .default(4)
    .describe("Jobs that this instance runs at a time. With 0, other instances run them."),
  LEASE_SECONDS: seconds.min(1).default(15).describe("How long a silent worker keeps its job."),
  CANCEL_SECONDS: seconds.default(5).describe("How long a cancelled job may take to end."),
  UPLOAD_IDLE_SECONDS: seconds.default(30).describe("How long a client may be silent in the middle of an upload."),
  WAIT_SECONDS: seconds.default(60).describe("How long wait=true waits."),
  JOB_RETENTION_SECONDS: wholeNumber(1).default(604_800).describe("How long an ended job is kept."),
  KEPT_REVISIONS: wholeNumber(1).default(50).describe("Revisions kept of each model."),
  VIEW_CACHE_BYTES: wholeNumber(1)
    .default(128 * 1024 * 1024)
    .describe("Memory for cached views and search results."),
  MAX_VIEW_ARROWS: wholeNumber(1).default(DEFAULT_MOST_ARROWS).describe("Item arrows in one action view."),
  MAX_PICTURE_ELEMENTS: wholeNumber(1)
    .default(DEFAULT_PICTURE_LIMITS.elements)
    .describe("Nodes and edges in one SVG or layout."),
  PICTURE_SECONDS: seconds.default(DEFAULT_PICTURE_LIMITS.seconds).describe("Time to lay out one picture."),
  QUERY_THREADS: wholeNumber(1, 64)
    .default(4)
    .describe("Findings, runs, searches, comparisons and large views made at a time."),
  QUERY_SECONDS: seconds.default(60).describe("Time for one of those."),
  QUERY_MEMORY_MIB: wholeNumber(64)
    .default(2048)
    .describe("Heap for one of those, unless Node has --max-old-space-size."),
  EXPLORE_CONFIGURATIONS: wholeNumber(1, HIGHEST_CONFIGURATIONS)
    .default(DEFAULT_EXPLORE_LIMITS.configurations)
    .describe("Configurations in one search."),
  EXPLORE_MEMORY_MIB: wholeNumber(1, HIGHEST_MEMORY_MIB).default(256).describe("Memory for those configurations."),
  EXPLORE_SECONDS: seconds.max(100_000).default(30).describe("Time for the searches of one request."),
  MAX_QUEUED_JOBS: wholeNumber(1).default(100).describe("Queued jobs in one project."),
  MAX_UPLOAD_BYTES: wholeNumber(1, 500_000_000)
    .default(DEFAULT_LIMITS.uploadBytes)
    .describe("An upload, after decompression."),
  MAX_BYTES_UNDER_WAY: wholeNumber(1)
    .default(256 * 1024 * 1024)
    .describe("The uploads that are not yet jobs, after decompression."),
  MAX_RECORDS: wholeNumber(1)
    .default(DEFAULT_LIMITS.records)
    .describe("A model's records, after types are applied to parts."),
  MAX_NESTING: wholeNumber(1, 300)
    .default(DEFAULT_LIMITS.nesting)
    .describe("Levels of parts, of states and of actions."),
  MAX_NAME_LENGTH: wholeNumber(1).default(DEFAULT_LIMITS.nameLength).describe("Characters in a name."),
  MAX_ALIAS_EXPANSION: wholeNumber(0)
    .default(DEFAULT_LIMITS.aliasExpansion)
    .describe("Characters that YAML aliases may add."),
});

export type Settings = z.output<typeof SETTINGS>;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

/** Later sources win. An empty value counts as unset. No message repeats a value, which may be a secret. */
export function readSettings(...sources: Record<string, string | undefined>[]): Settings {
  const given = Object.fromEntries(
    sources.flatMap((source) => Object.entries(source)).filter(([, value]) => value?.trim()),
  );
  const parsed = SETTINGS.safeParse(given);
  if (!parsed.success) {
    throw new SetupError(parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join("\n"));
  }
  const { HOST, API_TOKENS, ALLOW_UNAUTHENTICATED_ACCESS } = parsed.data;
  const isLoopback = HOST === "localhost" || LOOPBACK.check(HOST, isIPv6(HOST) ? "ipv6" : "ipv4");
  if (!isLoopback && !API_TOKENS && !ALLOW_UNAUTHENTICATED_ACCESS) {
    throw new SetupError(
      "HOST is not a loopback address, so whoever reaches it could read, replace and delete every model. Set API_TOKENS, or ALLOW_UNAUTHENTICATED_ACCESS=true if you mean that.",
    );
  }
  return parsed.data;
}
