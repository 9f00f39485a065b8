import { z } from "zod";
import type { Rule } from "../../engine/countersign/rule.ts";
import { fractionMeant, shareOf } from "../../engine/countersign/share.ts";
import { tallyOf } from "../../engine/countersign/tally.ts";
import { trial } from "../../engine/countersign/trial.ts";
import type { ApproverSource } from "../../engine/model/graph.ts";
import { requireAdmin, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { directory } from "../directory/for-engine.ts";
import { peopleNamed } from "../directory/names.ts";
import { parseInput } from "../input.ts";
import { findStep, policyDraft, ruleOf } from "./policy.ts";
import { ruleView } from "./rule-view.ts";

const mostTrialSeats = 60;

const trying = policyDraft.extend({
  /** How many seats to try, where the people are not known until a request starts. */
  size: z.int().min(1).max(mostTrialSeats),
  votes: z.array(z.object({ position: z.int(), vote: z.enum(["approved", "rejected"]) })).max(mostTrialSeats),
});
export type TrialInput = z.input<typeof trying>;
export type TrialView = Awaited<ReturnType<typeof tryPolicy>>;

/** No id holds a comma, so these are nobody's. */
const standIn = (index: number) => `,${index}`;

export async function tryPolicy(context: Context, viewer: Viewer, input: TrialInput) {
  requireAdmin(viewer);
  const draft = parseInput(trying, input);
  const { tenant } = (await findStep(context, viewer, draft)).process;
  const rule = ruleOf(context, draft);
  const people = draft.approvers ? await peopleOf(context, tenant, draft.approvers) : committeeOf(rule, draft.size);
  const { seats, standing } = trial(rule, people, draft.votes);
  const shown = seats.slice(0, mostTrialSeats);
  const person = await peopleNamed(
    context,
    tenant,
    shown.map(({ holder }) => holder),
  );
  const share = shareOf(rule);
  return {
    rule: await ruleView(context, tenant, rule),
    standing,
    tally: tallyOf(seats),
    seats: shown.map(({ holder, designated, vote }) => ({
      designated,
      vote,
      vacant: holder === null,
      holder: holder === null || holder.startsWith(",") ? null : person(holder),
    })),
    needed: Array.from({ length: 10 }, (_, index) => ({ seats: index + 1, needed: approvalsNeeded(rule, index + 1) })),
    fractionMeant: share && fractionMeant(share.share),
  };
}

function committeeOf({ designated }: Rule, size: number): string[] {
  return [
    ...designated,
    ...Array.from({ length: Math.max(0, size - designated.length) }, (_, index) => standIn(index)),
  ];
}

async function peopleOf({ sql }: Context, tenant: string, sources: ApproverSource[]): Promise<string[]> {
  const people: string[][] = [];
  for (const source of sources) {
    if (source.kind === "group") people.push(await directory.membersOf(sql, tenant, source.id));
    else people.push([source.kind === "person" ? source.id : standIn(0)]);
  }
  return people.flat();
}

/** Found by voting, designated people first, so that it is true of any policy. Null if the size is too small. */
function approvalsNeeded(rule: Rule, size: number): number | null {
  if (size < Math.max(rule.minimumSeats, rule.designated.length)) return null;
  const people = committeeOf(rule, size);
  const { seats, standing } = trial(
    rule,
    people,
    people.map((_, position) => ({ position, vote: "approved" })),
  );
  return standing.verdict === "accept" ? tallyOf(seats).approved : null;
}
