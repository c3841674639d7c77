import { RequestError } from "../../model/request-error.ts";
import { type LaidOutFormat, type PictureLimits, pictureTooLarge } from "../../render/picture-formats.ts";
import { type Asker, LimitedPool, OverLimit } from "./limited-pool.ts";

export interface LayoutPool {
  /** `json` is a view. */
  layOut(json: string, format: LaidOutFormat, asker?: Asker): Promise<string>;
  /** Starts the thread ahead of the first picture. */
  warmUp(): void;
  close(): Promise<void>;
}

/** The layout is synchronous and can run for minutes, so it has a thread of its own that can be ended. */
export function createLayoutPool({ seconds }: PictureLimits, onError: (thrown: Error) => void): LayoutPool {
  const pool = new LimitedPool({
    file: new URL("./layout-thread.js", import.meta.url),
    threads: 1,
    seconds,
    // ELK walks a chain of states by recursion.
    stackMiB: 32,
    onError,
  });
  return {
    layOut: (json, format, asker) =>
      pool.run<string>({ json, format }, asker).catch((thrown) => {
        if (thrown instanceof RequestError || asker?.signal?.aborted) throw thrown;
        const cause =
          thrown instanceof OverLimit && thrown.limit === "time"
            ? `took more than ${seconds} s (PICTURE_SECONDS)`
            : `failed (${thrown.message.trim().slice(0, 200)})`;
        throw pictureTooLarge(`Laying out the picture ${cause}.`);
      }),
    // A failure shows at the first real picture.
    warmUp: () => void pool.run({}).catch(() => {}),
    close: () => pool.close(),
  };
}
