import { explainProblem } from "./explain-problem.ts";
import type { Diagnostic, Problem } from "./shapes.ts";
import { askForToken, token } from "./token.ts";

export type Query = Record<string, string | number | boolean | undefined>;

const UNREACHABLE = 503;
const LARGEST_PAGE = 10_000;

/** A request that the service refused, or that did not reach it. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly errors: Diagnostic[];

  constructor(problem: Problem) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code ?? "";
    this.errors = problem.errors ?? [];
  }
}

export function hasStatus(thrown: unknown, ...statuses: number[]): boolean {
  return thrown instanceof ApiError && statuses.includes(thrown.status);
}

/** Whether the same request may succeed later. A body that breaks off is no `ApiError`. */
export function isPassing(thrown: unknown): boolean {
  return !(thrown instanceof ApiError) || thrown.status >= 500;
}

export function modelRoute(model: string, list: string): string {
  return `/models/${encodeURIComponent(model)}/${list}`;
}

export async function call(path: string, query: Query, init: RequestInit = {}): Promise<Response> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  async function send(bearer: string | null, signal = init.signal): Promise<Response | ApiError> {
    const headers = { ...init.headers, ...(bearer && { Authorization: `Bearer ${bearer}` }) };
    const response = await fetch(`systems-model${path}?${search}`, { ...init, signal, headers }).catch(() => {});
    if (!response) return new ApiError({ detail: "The service cannot be reached.", status: UNREACHABLE });
    if (response.ok) return response;
    const { status } = response;
    const problem = await response.json().catch(() => ({ detail: `The service answered ${status}.` }));
    return new ApiError({ ...problem, status, detail: explainProblem(problem, path, Boolean(bearer)) });
  }

  const sent = token.peek();
  let answer = await send(sent);
  if (answer instanceof ApiError && (answer.status === 401 || (answer.status === 403 && sent))) {
    let accepted: typeof answer | Response | undefined;
    async function tryToken(typed: string): Promise<string | undefined> {
      // Other requests share the question, so the token is tried even if this one is no longer wanted.
      const tried = await send(typed, null);
      if (tried instanceof ApiError && hasStatus(tried, 401, 403)) return `${tried.message} Enter another.`;
      // Only the service's own problems have a code.
      if (tried instanceof ApiError && !tried.code) return `${tried.message} Enter the token again.`;
      accepted = tried;
    }
    const reason = sent ? `${answer.message} Enter another.` : answer.message;
    const hasAnother = token.peek() !== sent || (await askForToken(reason, tryToken));
    if (hasAnother) answer = accepted ?? (await call(path, query, init));
  }
  if (answer instanceof ApiError) throw answer;
  return answer;
}

export async function read<T>(path: string, query: Query, init?: RequestInit): Promise<T> {
  return (await call(path, query, init)).json();
}

export function posting(body: object, signal?: AbortSignal): RequestInit {
  return { method: "POST", body: JSON.stringify(body), signal };
}

export interface Page<T> {
  entries: T[];
  next: string | null;
  total?: number;
}

/** A list's entries stand under the last word of its path. */
export async function readPage<T>(path: string, query: Query, signal?: AbortSignal): Promise<Page<T>> {
  const page = await read<Page<T> & Record<string, T[]>>(path, query, { signal });
  return { entries: page[path.slice(path.lastIndexOf("/") + 1)] ?? [], next: page.next, total: page.total };
}

/** Every page of a list. */
export async function readAll<T>(path: string, query: Query, signal?: AbortSignal): Promise<T[]> {
  const pages: Page<T>[] = [];
  do {
    const cursor = pages.at(-1)?.next ?? undefined;
    pages.push(await readPage<T>(path, { ...query, limit: LARGEST_PAGE, cursor }, signal));
  } while (pages.at(-1)?.next);
  return pages.flatMap(({ entries }) => entries);
}
