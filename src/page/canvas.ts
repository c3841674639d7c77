import { byId, make } from "./dom.ts";

const canvas = byId("canvas");
const LARGEST_FIT = 1.1;
const MARGIN = 16;
const KEY_STEP = 60;
const ZOOM_STEP = 1.25;
let camera = { x: 0, y: 0, scale: 1 };
/** The user has not moved the picture, so a new revision of it may be fitted afresh. */
let isFitted = true;
let shown = "";

function move(x: number, y: number, scale = camera.scale): void {
  camera = { x, y, scale };
  isFitted = false;
  canvas.querySelector("svg")?.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${scale})`);
}

function zoom(factor: number, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2): void {
  const by = Math.min(8, Math.max(0.02, camera.scale * factor)) / camera.scale;
  move(x - (x - camera.x) * by, y - (y - camera.y) * by, camera.scale * by);
}

function fit(): void {
  const svg = canvas.querySelector("svg");
  if (!svg) return;
  const width = svg.width.baseVal.value;
  const height = svg.height.baseVal.value;
  const scale = Math.min(LARGEST_FIT, (canvas.clientWidth - MARGIN) / width, (canvas.clientHeight - MARGIN) / height);
  move((canvas.clientWidth - width * scale) / 2, (canvas.clientHeight - height * scale) / 2, scale);
  isFitted = true;
}

export function showHint(text: string): void {
  canvas.replaceChildren(make("p", { className: "hint" }, text));
}

/** A picture of the same `subject` as the last keeps its place and zoom. */
export function showPicture(svgText: string, subject: string, focus?: string): void {
  const svg = new DOMParser().parseFromString(svgText, "image/svg+xml").documentElement;
  const focused = focus ? svg.querySelector(`#${CSS.escape(focus)}`) : null;
  // Ids come from users' models, and must not be taken for the page's own.
  for (const element of svg.querySelectorAll("[id]")) element.removeAttribute("id");
  canvas.replaceChildren(svg);
  if (subject !== shown || isFitted) fit();
  else move(camera.x, camera.y);
  shown = subject;
  if (!focused) return;

  focused.classList.add("focused");
  if (camera.scale < 0.7) zoom(0.7 / camera.scale);
  if (isFitted) return;
  const box = focused.getBoundingClientRect();
  const frame = canvas.getBoundingClientRect();
  move(
    camera.x + (frame.left + frame.right - box.left - box.right) / 2,
    camera.y + (frame.top + frame.bottom - box.top - box.bottom) / 2,
  );
}

const KEYS: Record<string, () => void> = {
  ArrowLeft: () => move(camera.x + KEY_STEP, camera.y),
  ArrowRight: () => move(camera.x - KEY_STEP, camera.y),
  ArrowUp: () => move(camera.x, camera.y + KEY_STEP),
  ArrowDown: () => move(camera.x, camera.y - KEY_STEP),
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  "0": fit,
};

export function enablePanAndZoom(): void {
  canvas.onkeydown = (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : KEYS[event.key];
    if (action) event.preventDefault();
    action?.();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const frame = canvas.getBoundingClientRect();
    zoom(
      Math.exp(-event.deltaY / (event.deltaMode === 0 ? 500 : 15)),
      event.clientX - frame.left,
      event.clientY - frame.top,
    );
  };
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) move(camera.x + event.movementX, camera.y + event.movementY);
  };
  byId("zoom-in").onclick = () => zoom(ZOOM_STEP);
  byId("zoom-out").onclick = () => zoom(1 / ZOOM_STEP);
  byId("zoom-fit").onclick = fit;
  new ResizeObserver(() => isFitted && fit()).observe(canvas);
}
