import { Refusal } from "../base/refusal.ts";
import { encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { isApproval, userTasksOf } from "../model/graph.ts";
import { standingVerdict } from "./path-verdicts.ts";
import type { Run } from "./run.ts";
import type { Token } from "./state.ts";

// Ways past an approval that cast no vote. An integration needs the override right for them, as it does to vote.

function requireOverride({ ports }: Run, act: string): void {
  if (!ports.mayOverrule)
    throw new Refusal("forbidden", `${act} needs the override right, in a process that allows it.`);
}

/** Workers often send back the variables that they fetched, which must not end the verdict that their path carries. */
export function repeatsVerdict(token: Token, name: string, value: TypedValue | undefined): boolean {
  return value !== undefined && standingVerdict(token, name)?.value.text === encode(value).text;
}

export function checkMayReplace(run: Run, token: Token, name: string): void {
  const standing = standingVerdict(token, name);
  if (!standing || standing.verdict === "accepted") return;
  requireOverride(run, `"${name}" says that "${standing.step}" did not approve. Changing it`);
  for (const round of run.instance.state.steps)
    if (round.step === standing.step && round.round === standing.round) round.unheeded = undefined;
}

/** Any timer may lead around an approval: a deadline, or one in an enclosing scope or on a parallel path. */
export function checkMayMoveTimer(run: Run): void {
  if (run.models.some((model) => userTasksOf(model).some(isApproval)))
    requireOverride(run, "This request has approvals. Moving its timer, or firing it early,");
}
