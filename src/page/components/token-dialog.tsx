import { tokenQuestion } from "../api/token.ts";
import { Dialog } from "./dialog.tsx";

export function TokenDialog() {
  const question = tokenQuestion.value;
  if (!question) return null;
  return (
    <Dialog
      title="Enter a token"
      action="Use it"
      onClose={(fields) => question.answer(fields?.get("token")?.toString())}
    >
      <p>{question.reason}</p>
      <label class="field">
        Token <input name="token" type="password" autocomplete="off" required />
      </label>
      <p class="quiet">It is kept until this tab is closed.</p>
    </Dialog>
  );
}
