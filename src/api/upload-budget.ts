import { RequestError } from "../model/request-error.ts";

/** One upload's share of the budget. */
export interface Hold {
  /** Throws if there is no room. */
  add(bytes: number): void;
  release(): void;
}

export type UploadBudget = (project: string) => Hold;

/**
 * Bounds the bytes of the uploads that are being received, waiting or being read. One project may hold half, so that its
 * flood leaves room for others. An upload by itself is never refused, since no wait would help it.
 */
export function createUploadBudget(mostBytes: number): UploadBudget {
  const byProject = new Map<string, number>();
  let total = 0;

  return (project) => {
    let own = 0;
    function change(bytes: number): void {
      own += bytes;
      total += bytes;
      const held = (byProject.get(project) ?? 0) + bytes;
      if (held > 0) byProject.set(project, held);
      else byProject.delete(project);
    }
    return {
      add(bytes) {
        const isOver = (held: number, most: number): boolean => held > own && held + bytes > most;
        if (isOver(total, mostBytes) || isOver(byProject.get(project) ?? 0, mostBytes / 2)) {
          // At once, so that of many uploads that grow together the last always has room.
          change(-own);
          const message = `Too many uploads are under way: the limit is ${mostBytes.toLocaleString("en")} bytes, and half of that for one project (MAX_BYTES_UNDER_WAY). Try again shortly.`;
          throw new RequestError("too-many-uploads", message);
        }
        change(bytes);
      },
      release: () => change(-own),
    };
  };
}
