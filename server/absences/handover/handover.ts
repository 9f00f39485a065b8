import { z } from "zod";
import type { HandoverItem } from "../../../common/handover-item.ts";
import type { Named } from "../../../engine/base/named.ts";
import { managedPerson, requireActive } from "../../directory/changes.ts";
import { named } from "../../directory/names.ts";
import { storedName } from "../../directory/sign-in-names.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, invalid, parseInput, reference } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { handOverDuties } from "./duties.ts";
import type { Handing } from "./handing.ts";
import { handOverRules } from "./rules.ts";
import { handOverTasks } from "./tasks.ts";

export interface Handover {
  leaver: Named;
  tenant: string;
  successor: Named | null;
  items: HandoverItem[];
}

const previewing = z.object({ person: reference, to: reference.optional() });

/** What depends on a person and, given a successor, what of it would have to stay. */
export async function previewHandover(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof previewing>,
): Promise<Handover> {
  return work(context, {
    viewer,
    ...(await partiesOf(context, viewer, parseInput(previewing, input))),
    isPreview: true,
  });
}

export const handoverInput = z.strictObject({ to: reference, comment });
const confirming = handoverInput.extend({ person: reference });
export type HandoverInput = z.input<typeof confirming>;

/** A handover is many transactions. If it is cut short, doing it again moves what is left. */
export async function handOverAll(
  context: Context,
  viewer: Viewer,
  input: HandoverInput,
  receipt?: Receipt<Handover>,
): Promise<Handover> {
  const { comment, ...people } = parseInput(confirming, input);
  const result = await work(context, {
    viewer,
    ...(await partiesOf(context, viewer, people)),
    comment,
    isPreview: false,
  });
  await receipt?.storeWith(context.prisma, result);
  return result;
}

async function partiesOf({ prisma }: Context, viewer: Viewer, given: z.output<typeof previewing>) {
  const leaver = await managedPerson(prisma, viewer, given.person);
  const to = await storedName(prisma, given.to);
  if (to === undefined) return { leaver };
  if (to === leaver.id) throw invalid("to", "nobody succeeds themselves");
  await requireActive(prisma, leaver.tenant, to);
  return { leaver, successor: await managedPerson(prisma, viewer, to) };
}

async function work(context: Context, handing: Handing): Promise<Handover> {
  const { leaver, successor } = handing;
  // Tasks go last, so that a request that starts meanwhile either asks the successor or is among those moved.
  const duties = await handOverDuties(context, handing);
  const rules = await handOverRules(context, handing);
  const tasks = await handOverTasks(context, handing);
  return {
    leaver: named(leaver),
    tenant: leaver.tenant,
    successor: successor ? named(successor) : null,
    items: [...tasks, ...rules, ...duties],
  };
}
