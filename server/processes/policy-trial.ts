import { z } from "zod";
import type { ApproverSource } from "../../engine/model/graph.ts";
import { stepSettingsSchema } from "../../engine/model/step-settings.ts";
import { type Counting, Rule } from "../../engine/policies/rule.ts";
import { fractionMeant } from "../../engine/policies/share.ts";
import { listedIn, tallyOf } from "../../engine/policies/tally.ts";
import { trial } from "../../engine/policies/trial.ts";
import { directory } from "../directory/for-engine.ts";
import { peopleNamed } from "../directory/names.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput } from "../platform/input.ts";
import { findStep, policyDraft, ruleOf } from "./policy.ts";
import { ruleView } from "./rule-view.ts";

const mostTrialSeats = 60;

const { weights, veto, hearEveryone } = stepSettingsSchema.shape;
export const trialCounting = z.object({ weights, veto, hearEveryone });

const trying = policyDraft.extend({
  /** The step's settings as they are being edited, in place of the published ones. */
  counting: trialCounting.optional(),
  /** How many seats to try, where the people are not known until a request starts. */
  size: z.int().min(1).max(mostTrialSeats),
  votes: z.array(z.object({ position: z.int(), vote: z.enum(["approved", "rejected"]) })).max(mostTrialSeats),
});
export const ruleTrial = trying.omit({ processId: true, step: true, counting: true });
type RuleTrial = z.output<typeof ruleTrial>;
export type TrialInput = z.input<typeof trying>;
export type TrialView = Awaited<ReturnType<typeof tryPolicy>>;

/** No id holds a comma, so these are nobody's. */
const unnamed = (key: number | string) => `,${key}`;

export async function tryPolicy(context: Context, viewer: Viewer, input: TrialInput) {
  const draft = parseInput(trying, input);
  const { process, step } = await findStep(context, viewer, draft);
  return trialOf(context, process.tenant, draft, draft.counting ?? step.settings);
}

export async function trialOf(context: Context, tenant: string, draft: RuleTrial, counting: Counting) {
  const rule = ruleOf(context, draft, counting);
  // The table counts equal seats, and stops at the vote that settles the matter.
  const plain = new Rule(rule.policy, draft.settings);
  const people = await peopleOf(context, tenant, rule, draft);
  const { seats, standing } = trial(rule, people, draft.votes);
  const unlisted = seats.flatMap(({ holder, weight }) => (rule.share && weight === 0 && holder) || []);
  const shown = seats.slice(0, mostTrialSeats);
  const person = await peopleNamed(
    context,
    tenant,
    shown.map(({ holder }) => holder),
  );
  return {
    rule: await ruleView(context, tenant, rule),
    standing,
    tally: tallyOf(seats),
    seats: shown.map(({ holder, designated, weight, veto, vote }) => ({
      designated,
      weight,
      veto,
      vote,
      vacant: holder === null,
      holder: holder === null || holder.startsWith(",") ? null : person(holder),
    })),
    needed: Array.from({ length: 10 }, (_, index) => ({
      seats: index + 1,
      needed: approvalsNeeded(plain, index + 1, unlisted),
    })),
    fractionMeant: rule.share && fractionMeant(rule.share.share),
  };
}

/** Starts with those who are known, then seats those whom the step names, so that their powers can be tried. */
function committeeOf(rule: Rule, size: number, known: string[] = []): string[] {
  const { weights, veto } = rule.counting;
  const weighted = rule.capabilities.weighs ? weights.map(({ person }) => person) : [];
  const fixed = new Set([...known, ...rule.designated]);
  const others = Array.from({ length: size }, (_, index) => unnamed(index));
  const all = new Set([...fixed, ...weighted, ...(veto === "anyone" ? [] : veto), ...others]);
  return [...all].slice(0, Math.max(size, fixed.size));
}

async function peopleOf(
  { sql }: Context,
  tenant: string,
  rule: Rule,
  { approvers, size }: RuleTrial,
): Promise<string[]> {
  const people: string[][] = [];
  for (const source of approvers ?? []) {
    if (source.kind === "group") people.push(await directory.membersOf(sql, tenant, source.id));
    else if (source.kind === "person") people.push([source.id]);
    else if (source.kind === "managers")
      people.push(Array.from({ length: source.levels }, (_, level) => unnamed(`manager${level}`)));
    else if (!isEntered(source)) people.push([unnamed(`${source.kind}0`)]);
  }
  return !approvers || approvers.some(isEntered) ? committeeOf(rule, size, people.flat()) : people.flat();
}

const isEntered = ({ kind }: ApproverSource) => kind === "field" || kind === "chosen";

/**
 * Of a list of this size, beside which `unlisted` are designated. It is found by voting, designated people first, so
 * that it is true of any policy. Null if the size is too small.
 */
function approvalsNeeded(rule: Rule, size: number, unlisted: string[]): number | null {
  if (size < Math.max(rule.minimumSeats, rule.designated.length - unlisted.length)) return null;
  const people = committeeOf(rule, size + unlisted.length).filter((person) => !unlisted.includes(person));
  const order = [...unlisted.map((_, index) => people.length + index), ...people.keys()];
  const votes = order.map((position) => ({ position, vote: "approved" as const }));
  const { seats, standing } = trial(rule, people, votes);
  return standing.verdict === "accept" ? listedIn(tallyOf(seats)).approved : null;
}
