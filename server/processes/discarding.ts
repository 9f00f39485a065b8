import { z } from "zod";
import { refuseLosses } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import type { HttpCall } from "../platform/route.ts";

// A file that would undo what was set here is refused, unless its sender says that they mean it.

export const discardQuery = z.object({ discardSettings: z.enum(["true", "false"]).optional() });

export const discards = ({ query }: HttpCall) => query.discardSettings === "true";

/** For a file that is put into a draft. `present` is the draft's file so far, whose losses are no news. */
export async function checkKeepsSettings(
  { engine: { deployments } }: Context,
  { tenant, key }: { tenant: string; key: string },
  bytes: Uint8Array,
  present?: Uint8Array,
): Promise<void> {
  const lostBy = async (file: Uint8Array) => {
    const [read] = await deployments.read({ tenant, only: key, resources: [{ bytes: file, isModel: true }] });
    return deployments.lostBy(tenant, read?.models ?? []);
  };
  const lost = await lostBy(bytes);
  const known = present && lost.length ? await lostBy(present) : [];
  refuseLosses(
    lost.filter((each) => !known.some(({ step, setting }) => step === each.step && setting === each.setting)),
  );
}
