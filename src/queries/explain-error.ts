import { RequestError } from "../model/request-error.ts";
import { MissingBlob } from "../store/archive.ts";
import { Unavailable } from "../store/neo4j-errors.ts";

/** What to tell the caller of an error, unless it is a bug. */
export function explainError(thrown: unknown): RequestError | undefined {
  if (thrown instanceof RequestError) return thrown;
  if (thrown instanceof Unavailable) return new RequestError("unavailable", `${thrown.message} Try again shortly.`);
  if (thrown instanceof MissingBlob)
    return new RequestError("unavailable", "The model was removed while it was being read. Try again.");
  return undefined;
}
