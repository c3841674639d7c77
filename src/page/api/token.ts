import { signal } from "@preact/signals";

/** It is kept for this tab only, and never in the address. */
export const token = signal(sessionStorage.getItem("token"));

/** Set while the user is being asked for a token. */
export const tokenQuestion = signal<{ reason: string; answer(text?: string): void }>();

let asking: Promise<boolean> | undefined;
let hasDeclined = false;

/** Resolves to whether a token was given. All who ask at once share one question. */
export function askForToken(reason: string): Promise<boolean> {
  if (hasDeclined) return Promise.resolve(false);
  asking ??= new Promise((resolve) => {
    function answer(text = ""): void {
      // A pasted token can bring spaces and line ends, which no header may hold.
      const given = text.replace(/[^!-~]/g, "");
      asking = undefined;
      hasDeclined = given === "";
      tokenQuestion.value = undefined;
      if (given) {
        sessionStorage.setItem("token", given);
        token.value = given;
      }
      resolve(given !== "");
    }
    tokenQuestion.value = { reason, answer };
  });
  return asking;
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
