import { STATUS_CODES } from "node:http";
import type { ErrorRequestHandler } from "express";
import * as z from "zod";
import { diagnosticSchema } from "../model/diagnostic.ts";
import { RequestError, type RequestErrorCode } from "../model/request-error.ts";
import { explainError } from "../queries/explain-error.ts";
import type { Disk } from "../store/disk.ts";

export const PROBLEM_TYPE = "application/problem+json";

export const STATUSES: Record<RequestErrorCode, number> = {
  "bad-request": 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  "method-not-allowed": 405,
  "ambiguous-path": 409,
  "job-ended": 409,
  "too-large": 413,
  "unsupported-encoding": 415,
  "invalid-model": 422,
  "picture-too-large": 422,
  "query-too-large": 422,
  "queue-full": 429,
  "too-many-uploads": 429,
  "internal-error": 500,
  unavailable: 503,
  "disk-full": 507,
};

/** RFC 9457, with our own members. */
export const problemDetailsSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.enum(Object.keys(STATUSES) as RequestErrorCode[]),
  request_id: z.string(),
  errors: z.array(diagnosticSchema).optional(),
  warnings: z.array(diagnosticSchema).optional(),
  candidates: z.array(z.object({ id: z.string(), model: z.string() })).optional(),
  element: z.string().optional(),
});
export type ProblemDetails = z.infer<typeof problemDetailsSchema>;

const RETRY_SECONDS = "2";

function toRequestError(thrown: unknown): RequestError {
  const explained = explainError(thrown);
  if (explained) return explained;
  if (thrown instanceof URIError) return new RequestError("bad-request", "The path holds a malformed percent escape.");
  return new RequestError(
    "internal-error",
    "Something went wrong in the service. Its log has the cause, under this request id.",
  );
}

/** Neo4j does not answer while its disk is full, and then the disk is what the caller needs to hear of. */
export function blameDisk(disk: Disk): ErrorRequestHandler {
  return async (thrown, _request, _response, next) => {
    const lack = explainError(thrown)?.code === "unavailable" && (await disk.lackToStart().catch(() => {}));
    next(lack ? new RequestError("unavailable", `${lack} The service resumes when there is room.`) : thrown);
  };
}

export const sendProblem: ErrorRequestHandler = (thrown, _request, response, _next) => {
  const { code, message: detail, details } = toRequestError(thrown);
  const status = STATUSES[code];
  if (status >= 500) response.locals.error = thrown;
  if (response.headersSent) return void response.destroy();
  if (status === 429 || status === 503) response.set("Retry-After", RETRY_SECONDS);
  if (code === "unauthenticated") response.set("WWW-Authenticate", "Bearer");
  const problem: ProblemDetails = {
    type: "about:blank",
    title: STATUS_CODES[status] ?? "",
    status,
    detail,
    code,
    request_id: String(response.get("X-Request-Id")),
    ...details,
  };
  response.status(status).type(PROBLEM_TYPE).json(problem);
};
