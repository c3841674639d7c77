/** Every reason to turn a request down. */
export type RequestErrorCode =
  | "bad-request"
  | "unauthenticated"
  | "forbidden"
  | "not-found"
  | "method-not-allowed"
  | "ambiguous-path"
  | "job-ended"
  | "too-large"
  | "unsupported-encoding"
  | "invalid-model"
  | "picture-too-large"
  | "query-too-large"
  | "queue-full"
  | "too-many-uploads"
  | "internal-error"
  | "unavailable"
  | "disk-full";

/** A request cannot be met. The message is for the caller, and `details` go into the answer beside it. */
export class RequestError extends Error {
  readonly code: RequestErrorCode;
  readonly details: Record<string, unknown>;

  constructor(code: RequestErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}
