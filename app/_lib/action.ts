import { isRefusal, Refusal } from "@/engine/base/refusal.ts";
import type { Viewer } from "@/server/platform/access.ts";
import { currentViewer } from "./auth.ts";

export type Refused = Pick<Refusal, "code" | "message" | "details">;
export type Answer<T> = { value: T; refused?: undefined } | { refused: Refused };

/** A refusal is returned as data, because Next hides a thrown error's message from the browser. */
export async function answer<T>(work: () => Promise<T>): Promise<Answer<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { refused: { code: error.code, message: error.message, details: error.details } };
  }
}

/** The same, for work that needs a signed-in viewer. */
export function answerViewer<T>(work: (viewer: Viewer) => Promise<T>): Promise<Answer<T>> {
  return answer(async () => {
    const viewer = await currentViewer();
    if (!viewer) throw new Refusal("unauthenticated", "You are signed out. Sign in again in another tab, then retry.");
    return work(viewer);
  });
}
