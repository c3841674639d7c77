import { STATUS_CODES } from "node:http";
import type { ErrorRequestHandler } from "express";
import { z } from "zod";
import { problemSchema } from "../records/problem.ts";
import { REFUSALS, Refusal, type RefusalCode } from "../records/refusal.ts";
import { MissingBlob } from "../store/archive.ts";
import { Unavailable } from "../store/neo4j-errors.ts";

export const PROBLEM_TYPE = "application/problem+json";

/** RFC 9457, with our own members. */
export const problemDetailsSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.enum(Object.keys(REFUSALS) as RefusalCode[]),
  request_id: z.string(),
  errors: z.array(problemSchema).optional(),
  warnings: z.array(problemSchema).optional(),
  candidates: z.array(z.object({ id: z.string(), model: z.string() })).optional(),
});
export type ProblemDetails = z.infer<typeof problemDetailsSchema>;

const RETRY_SECONDS = "2";

function toRefusal(thrown: unknown): Refusal {
  if (thrown instanceof Refusal) return thrown;
  if (thrown instanceof Unavailable) return new Refusal("unavailable", `${thrown.message} Try again shortly.`);
  if (thrown instanceof MissingBlob)
    return new Refusal("unavailable", "The model was removed while it was being read. Try again.");
  if (thrown instanceof URIError) return new Refusal("bad-request", "The path holds a malformed percent escape.");
  return new Refusal(
    "internal-error",
    "Something went wrong in the service. Its log has the cause, under this request id.",
  );
}

export const sendProblem: ErrorRequestHandler = (thrown, _request, response, _next) => {
  const { code, message: detail, details } = toRefusal(thrown);
  const status = REFUSALS[code];
  if (status >= 500) response.locals.error = thrown;
  if (response.headersSent) return void response.destroy();
  if (code === "unavailable" || code === "queue-full") response.set("Retry-After", RETRY_SECONDS);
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
