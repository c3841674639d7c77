import { signal } from "@preact/signals";

/** It is kept for this tab only, and never in the address. */
export const token = signal(sessionStorage.getItem("token"));

/** Set while the user is being asked for a token. */
export const tokenQuestion = signal<{ reason: string; answer(text?: string): void }>();

/** Tries a token, and says what is wrong with it, if anything. */
type TryToken = (given: string) => Promise<string | undefined>;

let asking: Promise<boolean> | undefined;
let hasDeclined = false;

/** Resolves to whether a token was given that works. All who ask at once share one question. */
export function askForToken(reason: string, tryToken: TryToken): Promise<boolean> {
  if (hasDeclined) return Promise.resolve(false);
  asking ??= askUntilAccepted(reason, tryToken).finally(() => {
    asking = undefined;
  });
  return asking;
}

/** A token takes the place of the one that is kept only once the service has accepted it. */
async function askUntilAccepted(reason: string, tryToken: TryToken): Promise<boolean> {
  const text = await new Promise<string | undefined>((answer) => {
    tokenQuestion.value = { reason, answer };
  });
  tokenQuestion.value = undefined;
  // A pasted token can bring spaces and line ends, which no header may hold.
  const given = text?.replace(/[^!-~]/g, "");
  hasDeclined = !given;
  if (!given) return false;
  const fault = await tryToken(given);
  if (fault) return askUntilAccepted(fault, tryToken);
  sessionStorage.setItem("token", given);
  token.value = given;
  return true;
}

/** Somebody who closed the question is asked again only when they next want something. */
export function mayAskAgain(): void {
  hasDeclined = false;
}

export function forgetToken(): void {
  hasDeclined = true;
  sessionStorage.removeItem("token");
  token.value = null;
}
