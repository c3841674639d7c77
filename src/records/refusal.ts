/** Every reason to turn a request down, with its HTTP status. */
export const REFUSALS = {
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
  "queue-full": 429,
  "internal-error": 500,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof REFUSALS;

/** A request cannot be met. The message is for the caller, and `details` go into the answer beside it. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  readonly details: Record<string, unknown>;

  constructor(code: RefusalCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}
