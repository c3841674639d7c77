import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { isPassing } from "../api/client.ts";
import { token } from "../api/token.ts";

export interface Loaded<T> {
  value?: T;
  error?: Error;
  isLoading: boolean;
}

const RETRY_MS = 3000;

/**
 * The answer to whatever `requestOf` asks at present, which is plain data or nothing. The answer to an earlier request
 * is never given in its place, so nothing stale can be shown. Only where `subjectOf` gives the same for both does the
 * earlier value stay while the new one loads.
 */
export function load<Request, T>(
  requestOf: () => Request | undefined,
  answer: (request: Request, signal: AbortSignal) => Promise<T>,
  subjectOf?: (request: Request) => unknown,
): ReadonlySignal<Loaded<T>> {
  const request = computed(requestOf);
  const identify = (what: unknown): string => JSON.stringify([token.value, what]);
  const key = computed(() => request.value && identify(request.value));
  const subject = computed(() => request.value && subjectOf && identify(subjectOf(request.value)));
  const last = signal<{ key: unknown; subject: unknown; value?: T; error?: Error }>();

  effect(() => {
    const asked = key.value ? request.peek() : undefined;
    if (!asked) return;
    const about = { key: key.peek(), subject: subject.peek() };
    const leaving = new AbortController();
    const attempt = async (): Promise<void> => {
      if (leaving.signal.aborted) return;
      const result = await answer(asked, leaving.signal).then(
        (value) => ({ value }),
        (error: Error) => ({ error }),
      );
      if (leaving.signal.aborted) return;
      last.value = { ...about, ...result };
      if ("error" in result && isPassing(result.error)) setTimeout(attempt, RETRY_MS);
    };
    untracked(attempt);
    return () => leaving.abort();
  });

  return computed(() => {
    const known = last.value;
    if (!key.value) return { isLoading: false };
    if (known?.key === key.value) return { value: known.value, error: known.error, isLoading: false };
    return { value: subject.value && subject.value === known?.subject ? known.value : undefined, isLoading: true };
  });
}
