import type { ProblemDetails } from "../api/problems.ts";
import { CommandFailure } from "./exit.ts";

export interface ClientOptions {
  url: string;
  project: string;
}

/** The service answered with a problem. */
export class Refused extends CommandFailure {
  readonly problem: ProblemDetails;
  /** After how many seconds the service says to ask again. */
  readonly retryAfter?: number;

  constructor(problem: ProblemDetails, retryAfter?: number) {
    const { status, detail } = problem;
    const isPassing = status === 429 || status >= 500;
    const reason = isPassing ? "unavailable" : [400, 401, 403].includes(status) ? "usage" : "model";
    super(reason, status === 401 ? `${detail} This command takes its token from API_TOKEN.` : detail);
    this.problem = problem;
    this.retryAfter = retryAfter;
  }
}

/** The request may have reached the service, and no answer has come back. */
export class AnswerLost extends CommandFailure {}

const BROKEN_OFF = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"];
const GATEWAY_STATUSES = [502, 504];

export type Parameters = Record<string, string | number | boolean | undefined>;

/** Calls a route of the project, and returns the body of a successful answer. */
export async function call(
  options: ClientOptions,
  path: string,
  parameters: Parameters,
  init?: Omit<RequestInit, "headers"> & { headers?: Record<string, string> },
): Promise<string> {
  const url = /^https?:\/\//.test(options.url) && URL.parse(`${options.url.replace(/\/+$/, "")}/systems-model${path}`);
  if (!url || url.username) throw new CommandFailure("usage", "--url must look like http://127.0.0.1:3000.");
  for (const [key, value] of Object.entries({ project_id: options.project, ...parameters })) {
    if (value !== undefined && (value as unknown) !== false) url.searchParams.set(key, String(value));
  }
  // From the environment only, since any user of the machine can read a command line.
  const token = process.env.API_TOKEN?.trim();
  if (token && !/^[!-~]+$/.test(token))
    throw new CommandFailure("usage", "API_TOKEN holds characters that no token has.");

  let response: Response;
  let body: string;
  try {
    response = await fetch(url, {
      ...init,
      headers: { ...init?.headers, ...(token && { Authorization: `Bearer ${token}` }) },
    });
    body = await response.text();
  } catch (thrown) {
    const cause = (thrown as { cause?: NodeJS.ErrnoException }).cause;
    const advice = "Start it with `behavior-projector serve`, or pass --url.";
    const why = cause?.code ?? cause?.message;
    if (BROKEN_OFF.includes(cause?.code ?? ""))
      throw new AnswerLost("unavailable", `The connection to ${url.origin} broke off (${why}).`);
    throw new CommandFailure("unavailable", `The service at ${url.origin} cannot be reached (${why}). ${advice}`);
  }
  const type = response.headers.get("Content-Type") ?? "";
  if (response.ok && !type.startsWith("text/html")) return body;
  if (type.startsWith("application/problem+json"))
    throw new Refused(JSON.parse(body), Number(response.headers.get("Retry-After")) || undefined);
  if (GATEWAY_STATUSES.includes(response.status))
    throw new AnswerLost("unavailable", `A proxy at ${url.origin} answered ${response.status}.`);
  throw new CommandFailure(
    "unavailable",
    `${url.origin} answered ${response.status}, and not as behavior-projector does. Check --url.`,
  );
}
