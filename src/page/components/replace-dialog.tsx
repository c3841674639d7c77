import { replaceQuestion } from "../state/uploads.ts";
import { Dialog } from "./dialog.tsx";

export function ReplaceDialog() {
  if (!replaceQuestion.value) return null;
  const { file, project, model, changes, answer } = replaceQuestion.value;
  return (
    <Dialog title={`Replace ${model.name}?`} action="Replace" onClose={(fields) => answer(Boolean(fields))}>
      <p>
        The project <strong>{project}</strong> has this model already, at revision {model.revision}.{" "}
        <strong>{file.name}</strong> would take its place.
      </p>
      <p class="quiet">That would leave {changes}.</p>
    </Dialog>
  );
}
