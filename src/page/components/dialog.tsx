import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface DialogProps {
  title: string;
  /** The text of the button that agrees. */
  action: string;
  /** Is given the form's fields, or nothing after Cancel or Escape. */
  onClose(fields?: FormData): void;
  children: ComponentChildren;
}

export function Dialog({ title, action, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const form = useRef<HTMLFormElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function answer(): void {
    onClose(dialog.current?.returnValue && form.current ? new FormData(form.current) : undefined);
  }
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={answer}>
      <form ref={form} method="dialog">
        <h2 id={titleId}>{title}</h2>
        {children}
        <div class="buttons">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" value="agreed">
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
