import { byId } from "./dom.ts";

// The page knows only the public API. These are the fields of it that the page reads.

export interface Problem {
  message: string;
  path: string;
  line?: number;
  column?: number;
}

export interface Part {
  id: string;
  name: string;
  label: string | null;
  path: string;
  model: string;
  parent_id: string | null;
  has_states: boolean;
  has_actions: boolean;
}

export interface Model {
  name: string;
  root_id: string;
  revision: number;
}

export type Query = Record<string, string | number | undefined>;

export class Refused extends Error {
  readonly errors: Problem[];
  readonly status: number;

  constructor({ detail, status, errors = [] }: { detail: string; status: number; errors?: Problem[] }) {
    super(detail);
    this.errors = errors;
    this.status = status;
  }
}

let asking: Promise<boolean> | undefined;
let hasDeclined = false;

/** Resolves to whether a token was given. It is kept for this tab only, and never in the address. */
function askForToken(reason: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("token-dialog");
  const input = byId<HTMLInputElement>("token");
  asking ??= new Promise((resolve) => {
    byId("token-reason").textContent = reason;
    dialog.onclose = () => {
      const token = input.value.replace(/[^!-~]/g, "");
      if (token) sessionStorage.setItem("token", token);
      input.value = "";
      asking = undefined;
      hasDeclined = !token;
      resolve(token !== "");
    };
    dialog.showModal();
  });
  return asking;
}

/** Somebody who closed the question is asked again only when they next do something. */
export function mayAskAgain(): void {
  hasDeclined = false;
}

export async function call(path: string, query: Query, init: RequestInit = {}): Promise<Response> {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])),
  );
  const token = sessionStorage.getItem("token");
  const response = await fetch(`systems-model${path}?${search}`, {
    ...init,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  if (response.ok) return response;
  const problem = await response
    .json()
    .catch(() => ({ detail: `The service answered ${response.status}.`, status: response.status }));
  const reason = token ? `${problem.detail} Enter another.` : "This service needs a token.";
  const needsToken = response.status === 401 || (response.status === 403 && token);
  if (needsToken && !hasDeclined && (await askForToken(reason))) return call(path, query, init);
  throw new Refused(problem);
}

export async function read<T>(path: string, query: Query, init?: RequestInit): Promise<T> {
  return (await call(path, query, init)).json();
}

/** Every page of a list. */
export async function readAll<T>(path: string, query: Query): Promise<T[]> {
  const name = path.slice(path.lastIndexOf("/") + 1);
  let entries: T[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page: Record<string, T[]> & { next: string | null } = await read(path, { ...query, limit: 10_000, cursor });
    entries = entries.concat(page[name] ?? []);
    cursor = page.next;
  }
  return entries;
}
