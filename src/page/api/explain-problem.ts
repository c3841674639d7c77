import type { Problem } from "./shapes.ts";

const TOO_MUCH = "This is more than the service works out at once.";

/** By the last word of the route. */
const WAYS_ROUND: Record<string, string> = {
  "sequence-view": "Undo some steps, or download it as Mermaid.",
  simulate: "Undo some steps.",
  reach: "Ask about a part further down, or run “behavior-projector reach”.",
  diff: "Compare closer revisions, or run “behavior-projector diff”.",
};

/**
 * The API's own wording names headers, routes and parameters, which nobody can change on the page. This says what can
 * be done there instead. A problem that is about the user's own text or file keeps its wording.
 */
export function explainProblem({ code, detail, errors, element }: Problem, path: string, hasToken: boolean): string {
  const route = path.slice(path.lastIndexOf("/") + 1);
  switch (code) {
    case "unauthenticated":
      return hasToken ? "The service does not know that token." : "This service needs a token.";
    case "not-found":
      if (element !== undefined) return `${detail} Correct the page's address, or press Open to start again.`;
      // The page asks only for what it has seen listed, or for a revision that its address names.
      return path.startsWith("/ingest-jobs")
        ? detail
        : "That revision is not kept, or lacks this part. Choose another under Revision or Compare with.";
    case "picture-too-large":
      return `This is too large to draw. ${WAYS_ROUND[route] ?? "Choose a part further down, or download it as Mermaid or DOT."}`;
    case "query-too-large":
      return `${TOO_MUCH} ${WAYS_ROUND[route] ?? "Choose a part further down."}`;
    case "bad-request":
      return errors?.[0]?.code === "bad-parameter"
        ? "The page's address has a value that cannot be used. Correct it, or press Open to start again."
        : detail;
    default:
      return detail;
  }
}
