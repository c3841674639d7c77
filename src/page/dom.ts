export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings become text nodes. Nothing on this page is ever parsed as HTML. */
export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Replaces an element's contents, and keeps the keyboard's place among its links and buttons. */
export function fill(element: HTMLElement, ...children: (Node | string)[]): void {
  const controls = (): HTMLElement[] => [...element.querySelectorAll<HTMLElement>("a, button")];
  const place = controls().indexOf(document.activeElement as HTMLElement);
  element.replaceChildren(...children);
  element.hidden = children.length === 0;
  controls()[place]?.focus();
}
