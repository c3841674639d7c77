import { useLayoutEffect, useRef } from "preact/hooks";
import { READABLE } from "../picture/camera.ts";
import type { Halves } from "../picture/split-chart.ts";
import { placeKeepingFocus } from "../state/links.ts";
import { isRunning } from "../state/panel.ts";
import { position } from "../state/run.ts";
import { CHARTS, chart, chartKind } from "../state/run-chart.ts";
import { Link } from "./link.tsx";

/** Beside an arrow, for the boxes at its ends. */
const ROOM_AT_ENDS = 160;
const ROOM_FOR_SCROLLBAR = 20;

/** The sequence diagram or the timeline of the steps so far, scrolled to the last. */
export function RunChart() {
  const sheet = useRef<HTMLDivElement>(null);
  const { value, error, isLoading } = chart.value;
  const kind = chartKind.value;
  useLayoutEffect(() => {
    const halves = value ? [value.names, value.steps] : [];
    sheet.current?.replaceChildren(...halves);
    if (kind === "timeline") sheet.current?.scrollTo({ left: sheet.current.scrollWidth });
    else if (sheet.current && value) showLastMessage(sheet.current, value);
  }, [value]);
  if (!isRunning.value) return null;
  return (
    <section class={`chart ${kind}`} aria-label={CHARTS[kind]} aria-busy={isLoading}>
      <nav class="pills" aria-label="Pictures of the run">
        {Object.entries(CHARTS).map(([key, title]) => (
          <Link
            key={key}
            to={placeKeepingFocus({ chart: key === "timeline" ? key : undefined })}
            isCurrent={key === kind}
          >
            {title}
          </Link>
        ))}
      </nav>
      <div class="drawing">
        <div ref={sheet} id={kind} class="sheet" tabIndex={value ? 0 : undefined} />
        <div class="over">
          {position.value === 0 && !value && (
            <p class="quiet">The {CHARTS[kind].toLowerCase()} grows here, with each step.</p>
          )}
          {error && <p class="error">{error.message}</p>}
        </div>
      </div>
    </section>
  );
}

/**
 * A wide diagram stays readable and is scrolled. Its section widens for the longest arrow, and only where that is not
 * enough for the last one does the diagram shrink.
 * `scrollIntoView` would move the whole page too.
 */
function showLastMessage(sheet: HTMLElement, { names, steps }: Halves): void {
  const arrows = [...steps.querySelectorAll<SVGGElement>(".edge")];
  const arrow = arrows.at(-1);
  const widths = arrows.map((each) => each.getBBox().width + ROOM_AT_ENDS);
  const longest = widths.reduce((most, width) => Math.max(most, width), 0);
  sheet.closest("section")?.style.setProperty("--wanted-width", `${longest * READABLE + ROOM_FOR_SCROLLBAR}px`);
  const scale = Math.min(READABLE, sheet.clientWidth / (widths.at(-1) ?? 0));
  for (const svg of [names, steps]) svg.style.minWidth = `${svg.width.baseVal.value * scale}px`;
  const frame = sheet.getBoundingClientRect();
  const box = arrow?.getBoundingClientRect() ?? frame;
  sheet.scrollBy({ top: sheet.scrollHeight, left: (box.left + box.right - frame.left - frame.right) / 2 });
}
