import { isEventSubProcess } from "../model/graph.ts";
import type { Run } from "./run.ts";
import type { StepRound, Token, Verdict } from "./state.ts";
import { StepRounds } from "./step-rounds.ts";
import { visitsBefore } from "./visits.ts";

// The verdicts that a request's status rests on. A step's new round takes the place of its closed ones, but not of one
// that is still open beside it, nor of those in the other instances of a multi-instance subprocess or call.

const roundsOf = (run: Run) => StepRounds.of(run.instance.state.steps);

type Place = Pick<StepRound, "calls" | "loops">;

function placeOf(run: Run, token: Token): Place {
  const line = run.tokens.lineOf(token).filter(({ process }) => !process);
  const calls = line.filter((each) => each.instanceId !== token.instanceId && run.nodeOf(each).type === "callActivity");
  const instances = line.flatMap((each): [string, number | string][] => {
    const node = run.nodeOf(each);
    // Each run of an event subprocess is a matter of its own, and no second try at the last one.
    if (isEventSubProcess(node)) return [[`${each.parentId} ${node.id}`, each.id]];
    return each.index === undefined || node.multiInstance?.standard ? [] : [[each.parentId ?? "", each.index]];
  });
  return {
    calls: calls.map(({ elementId }) => elementId).join(" ") || undefined,
    loops: instances.length ? Object.fromEntries(instances) : undefined,
  };
}

function isSamePlace(a: Place, b: Place): boolean {
  const isApart = Object.entries(a.loops ?? {}).some(([loop, index]) => (b.loops?.[loop] ?? index) !== index);
  return a.calls === b.calls && !isApart;
}

/** The round that this very token has begun, if any. */
export const roundBegunBy = (run: Run, { id }: Pick<Token, "id">) => roundsOf(run).begunBy(id)[0];

/** The round that a step's token is in. The first call starts it. */
export function roundAt(run: Run, token: Token): StepRound {
  const { state } = run.instance;
  const whole = run.tokens.wholeOf(token);
  const step = token.elementId;
  const rounds = roundsOf(run);
  const current = rounds.current(step, whole.id);
  if (current) return current;
  const place = placeOf(run, whole);
  const outdated = rounds
    .near(step, place)
    .filter((each) => isSamePlace(each, place) && !run.tokens.find(each.token ?? ""));
  const round = rounds.nextNumberAt(step);
  const follows = outdated.find(({ undone }) => undone === "passed")?.token;
  const next: StepRound = {
    step,
    round,
    verdict: null,
    token: whole.id,
    ...place,
    after: visitsBefore(run, whole),
    follows,
  };
  state.steps = rounds.replace(outdated, next);
  const waypoint = run.waypoints.lastOf(whole);
  if (waypoint) waypoint.rounds = [...(waypoint.rounds ?? []), whole.id];
  return next;
}

/** The step starts again under the same token. */
export function restartRoundAt(run: Run, token: Token): void {
  const round = roundAt(run, token);
  Object.assign(round, { round: roundsOf(run).nextNumberAt(round.step), follows: undefined });
}

export function recordVerdict(run: Run, token: Token, verdict: Verdict): StepRound {
  const round = roundAt(run, token);
  const isRepeat = run.nodeOf(token).multiInstance?.standard;
  if (round.verdict && round.verdict !== verdict && !isRepeat) round.overruled = true;
  return Object.assign(round, { verdict });
}

/** Where several rounds count, a rejection wins, and then one that has not decided. */
export function verdictOf(run: Run, token: Token, step: string): Verdict | null {
  const place = placeOf(run, token);
  const verdicts = roundsOf(run)
    .near(step, place)
    .filter((each) => !each.undone && isSamePlace(each, place))
    .map(({ verdict }) => verdict);
  if (verdicts.includes("rejected")) return "rejected";
  return verdicts.length && !verdicts.includes(null) ? "accepted" : null;
}

/** Whether a step's latest round rejected in this called process, or in one that it called. */
export function isRejectedIn(run: Run, process: Token): boolean {
  const call = run.tokens.parentOf(process);
  const { calls, loops } = placeOf(run, call);
  const path = [call.elementId, ...(calls?.split(" ") ?? [])];
  return run.instance.state.steps.some(
    (each) =>
      each.verdict === "rejected" &&
      !each.undone &&
      path.every((id) => each.calls?.split(" ").includes(id)) &&
      isSamePlace({ loops: each.loops }, { loops }),
  );
}
