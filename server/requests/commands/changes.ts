import { isRefusal } from "../../../engine/base/refusal.ts";
import type { Context } from "../../platform/context.ts";

/** What a change to a request's values would do, for the dialog that is about to make it. */
export type ChangeResult = Awaited<ReturnType<Context["engine"]["previews"]["decision"]>> & {
  /** Set if it would be refused, because this work would write to another system again. */
  blocked?: { work: string };
};

export async function changeResultOf(preview: Promise<ChangeResult>): Promise<ChangeResult> {
  try {
    return await preview;
  } catch (error) {
    if (!isRefusal(error) || error.code !== "would-write-again") throw error;
    return { restarts: [], blocked: { work: String(error.details.work) } };
  }
}
