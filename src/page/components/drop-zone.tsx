import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { droppedFiles } from "../state/chosen-files.ts";
import { typedProject } from "../state/project.ts";
import { uploadFiles } from "../state/uploads.ts";

/** Takes files and folders that are dropped anywhere on the page, and says beforehand where they will go. */
export function DropZone() {
  const isOver = useSignal(false);
  useLayoutEffect(() => {
    const leaving = new AbortController();
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      isOver.value = event.type === "dragover";
      if (event.type === "drop") void droppedFiles(event.dataTransfer).then(uploadFiles);
    }
    for (const type of ["dragover", "dragleave", "drop"] as const)
      document.addEventListener(type, onDrag, { signal: leaving.signal });
    return () => leaving.abort();
  }, [isOver]);
  if (!isOver.value) return null;
  return <div class="drop-zone">{typedProject.value ? `Upload to ${typedProject.value}` : "Name a project first"}</div>;
}
