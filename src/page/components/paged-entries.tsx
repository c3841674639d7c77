import type { ComponentChildren } from "preact";
import type { PagedList } from "../state/lists.ts";

interface PagedEntriesProps<T> {
  list: PagedList<T>;
  ifEmpty: string;
  children(entry: T): ComponentChildren;
}

export function PagedEntries<T>({ list, ifEmpty, children }: PagedEntriesProps<T>) {
  const { value, error, isLoading } = list.loaded.value;
  return (
    <>
      {isLoading && <p class="loading">Looking…</p>}
      {value?.entries.length === 0 && <p class="quiet">{ifEmpty}</p>}
      <ul class="cards">
        {value?.entries.map((entry) => (
          <li key={entry}>{children(entry)}</li>
        ))}
      </ul>
      {error && (
        <p class="error" role="alert">
          {error.message}
        </p>
      )}
      {value?.next && (
        <p class="more">
          <span class="quiet">
            {value.entries.length.toLocaleString("en")} of {value.total?.toLocaleString("en")}
          </span>
          <button type="button" onClick={list.showMore}>
            Show more
          </button>
        </p>
      )}
    </>
  );
}
