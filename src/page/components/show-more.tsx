import { useSignal } from "@preact/signals";

/** Ends a list of which only the first entries are shown. */
export function ShowMore({ count, total, onShow }: { count: number; total: number; onShow(): void }) {
  if (count >= total) return null;
  return (
    <p class="more">
      <span class="quiet">
        {count.toLocaleString("en")} of {total.toLocaleString("en")}
      </span>
      <button type="button" onClick={onShow}>
        Show more
      </button>
    </p>
  );
}

/** The first entries of a list that may be too long to show at once, and a button that adds `step` more. */
export function useFirst<T>(all: readonly T[], step = 200) {
  const count = useSignal(step);
  function showMore(): void {
    count.value += step;
  }
  return {
    first: all.slice(0, count.value),
    more: <ShowMore count={count.value} total={all.length} onShow={showMore} />,
  };
}
