import { destination, type Logger, pino, stdTimeFunctions } from "pino";

interface LoggedError {
  type: string;
  message: string;
  code?: unknown;
  stack?: string;
  cause?: LoggedError;
}

/** Only these fields, because an error's others can hold a request's headers or body. */
function describeError(thrown: unknown): LoggedError {
  if (!(thrown instanceof Error)) return { type: typeof thrown, message: String(thrown) };
  const { message, code, stack, cause } = thrown as NodeJS.ErrnoException;
  return { type: thrown.constructor.name, message, code, stack, cause: cause ? describeError(cause) : undefined };
}

/** JSON lines on standard error. */
export function createLog(level: string): Logger {
  // A log on a full disk must not end the service. Its lines are kept, and written with the next that can be.
  const stream = destination(2).on("error", () => {});
  return pino({ level, timestamp: stdTimeFunctions.isoTime, serializers: { err: describeError } }, stream);
}
