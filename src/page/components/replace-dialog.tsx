import { replaceQuestion } from "../state/uploads.ts";
import { Dialog } from "./dialog.tsx";

export function ReplaceDialog() {
  if (!replaceQuestion.value) return null;
  const { name, project, model, revision, changes, isOvertaken, answer } = replaceQuestion.value;
  return (
    <Dialog title={`Replace ${model}?`} action="Replace" onClose={(fields) => answer(Boolean(fields))}>
      {isOvertaken && <p class="warning">Somebody else has just stored this model, so your file was not stored.</p>}
      <p>
        The project <strong>{project}</strong> has this model already, at revision {revision}. <strong>{name}</strong>{" "}
        would take its place.
      </p>
      <p class="quiet">That would leave {changes}.</p>
    </Dialog>
  );
}
