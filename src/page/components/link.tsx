import type { ComponentChildren } from "preact";
import { addressOf, go, type Place } from "../state/place.ts";

interface LinkProps {
  to: Place;
  isCurrent?: boolean;
  class?: string;
  title?: string;
  onFollow?(): void;
  children: ComponentChildren;
}

/** A real link, which opens in a new tab as any does, and which a plain click follows without loading the page. */
export function Link({ to, isCurrent, onFollow, ...rest }: LinkProps) {
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    onFollow?.();
    go(to);
  }
  return <a href={addressOf(to)} aria-current={isCurrent ? "true" : undefined} onClick={follow} {...rest} />;
}
