import { z } from "zod";
import { type HandoverItem, optionalKinds, shownOfKind } from "../../../common/handover-item.ts";
import type { Named } from "../../../engine/base/named.ts";
import { managedPerson, requireActive } from "../../directory/changes.ts";
import { named } from "../../directory/names.ts";
import { storedName } from "../../directory/sign-in-names.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, invalid, parseInput, reference } from "../../platform/input.ts";
import { inLanguage } from "../../platform/language.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { type RequestRow, requestRows } from "../../requests/lists/rows.ts";
import { handOverDuties } from "./duties.ts";
import type { Handing } from "./handing.ts";
import { leftoversOf } from "./leftovers.ts";
import { handOverRequests, soleOffersTo } from "./requests.ts";
import { handOverRules } from "./rules.ts";
import { stepsSharedWith } from "./shared-steps.ts";

export interface Handover {
  leaver: Named;
  tenant: string;
  successor: Named | null;
  isActive: boolean;
  items: HandoverItem[];
  /** By id, those of the items that a page shows. */
  requests: Record<string, RequestRow>;
  /** How many more requests may depend on them. A handover looks into all. */
  unexamined: number;
}

const previewing = z.object({ person: reference, to: reference.optional(), mostRequests: z.int().min(1).optional() });

/** What depends on a person and, given a successor, what of it would have to stay. */
export async function previewHandover(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof previewing>,
): Promise<Handover> {
  const { mostRequests, ...people } = parseInput(previewing, input);
  return work(context, { viewer, ...(await partiesOf(context, viewer, people)), isPreview: true, mostRequests });
}

export const handoverInput = z.strictObject({
  to: reference,
  comment,
  leaveOut: z
    .array(z.strictObject({ kind: z.enum(optionalKinds), id: reference }))
    .max(10_000)
    .optional(),
});
const confirming = handoverInput.extend({ person: reference });
export type HandoverInput = z.input<typeof confirming>;

/** A handover is many transactions. If it is cut short, doing it again moves what is left. */
export async function handOverAll(
  context: Context,
  viewer: Viewer,
  input: HandoverInput,
  receipt?: Receipt<Handover>,
): Promise<Handover> {
  const { comment, leaveOut, ...people } = parseInput(confirming, input);
  const result = await work(context, {
    viewer,
    ...(await partiesOf(context, viewer, people)),
    comment,
    leaveOut,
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
  const { viewer, leaver, successor } = handing;
  const offers = await soleOffersTo(context, leaver);
  const sharedSteps = await stepsSharedWith(context, handing);
  // Rules go before groups, so that they see the successor's groups as the preview did.
  const rules = await handOverRules(context, handing);
  const duties = await handOverDuties(context, handing, sharedSteps);
  // Requests go last, so that one that starts meanwhile either asks the successor or is among those moved.
  const { items, unexamined } = await handOverRequests(context, handing, offers);
  const shown = [...shownOfKind(items, "task"), ...shownOfKind(items, "later-step")];
  return {
    leaver: named(leaver, viewer.language),
    isActive: leaver.active,
    tenant: leaver.tenant,
    successor: successor ? named(successor, viewer.language) : null,
    items: [...items, ...rules, ...duties, ...(await leftoversOf(context, handing))],
    requests: Object.fromEntries(
      await requestRows(inLanguage(context, viewer.language), viewer, [...new Set(shown.map(({ id }) => id))]),
    ),
    unexamined,
  };
}
