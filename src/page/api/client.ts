import type { Diagnostic } from "./shapes.ts";
import { askForToken, token } from "./token.ts";

export type Query = Record<string, string | number | boolean | undefined>;

const UNREACHABLE = 503;
const LARGEST_PAGE = 10_000;

/** A request that the service refused, or that did not reach it. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly errors: Diagnostic[];

  constructor(problem: { detail: string; status: number; code?: string; errors?: Diagnostic[] }) {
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
  const sent = token.peek();
  const headers: HeadersInit = sent ? { Authorization: `Bearer ${sent}` } : {};
  const response = await fetch(`systems-model${path}?${search}`, { ...init, headers }).catch(() => {
    throw new ApiError({ detail: "The service cannot be reached.", status: UNREACHABLE });
  });
  if (response.ok) return response;

  const { status } = response;
  const problem = await response.json().catch(() => ({ detail: `The service answered ${status}.` }));
  const reason = sent ? `${problem.detail} Enter another.` : "This service needs a token.";
  const needsToken = status === 401 || (status === 403 && sent);
  if (needsToken && (token.peek() !== sent || (await askForToken(reason)))) return call(path, query, init);
  throw new ApiError({ ...problem, status });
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
