import { decode } from "../base/stored-value.ts";
import { forgetAdjustments, undoAdjustmentsAt } from "./adjustments.ts";
import { cancelTokens } from "./cancel.ts";
import { begin } from "./containers.ts";
import { reopenDoubts } from "./doubts.ts";
import { planEnter, planLeave, takeFlowsAgain } from "./lifecycle.ts";
import { fireExecutionListeners } from "./listeners.ts";
import { fromNamed } from "./parameters.ts";
import { isAmong } from "./path-verdicts.ts";
import { stillLate } from "./paths.ts";
import { placeOfKey } from "./readings.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { PathVerdict, StepRound, Token } from "./state.ts";
import { StepRounds } from "./step-rounds.ts";
import { dropWaits } from "./waits.ts";
import type { Reading, Waypoint } from "./waypoints.ts";

// Puts a request back to a point on its route, as if nothing since had happened. What people have entered stays.

/** The tokens that have passed a point, in the scope that it is in. */
function tokensPast(run: Run, waypoint: Waypoint): Token[] {
  const owner = run.tokens.get(waypoint.parentId ?? run.instance.id);
  return run.tokens.childrenOf(owner).filter((token) => run.waypoints.passedBy(token).includes(waypoint));
}

export async function goBackTo(run: Run, waypoint: Waypoint): Promise<void> {
  if (waypoint === run.waypoints.first || waypoint === run.waypoints.begun) {
    await clearRequest(run);
    return startAgain(run);
  }
  const owner = run.tokens.get(waypoint.parentId ?? run.instance.id);
  const tokens = tokensPast(run, waypoint);
  await cancelTokens(run, tokens, "cancelled");
  const before = run.waypoints.upTo(waypoint)[1];
  const undone = undoFrom(run, waypoint);
  const stands = (each: PathVerdict) => !undone.some(({ step, round }) => step === each.step && round === each.round);
  owner.innerVerdicts = owner.innerVerdicts?.filter(stands);

  const [from = owner] = tokens;
  const { elementId, via, kept, visit } = waypoint;
  const node = run.nodeOf(from, elementId);
  // A join tells by the replaced verdicts which of its other branches' are outdated.
  const replaced = from.verdicts?.filter((each) => each.replaced && stands(each) && !isAmong(each, waypoint.verdicts));
  const token = run.addToken(owner, {
    elementId,
    via,
    kept,
    waypoint: before?.id,
    verdicts: [...(replaced ?? []), ...(waypoint.verdicts ?? [])],
    visits: from.visits?.slice(0, from.visits.findIndex((each) => each.visit === visit) + 1),
    late: stillLate(run, from, node),
  });
  for (const [name, value] of fromNamed(waypoint.locals ?? [])) new Scope(run, token).setLocal(name, value);

  if (waypoint.isExit) return takeFlowsAgain(run, token);
  const joins = node.type.endsWith("Gateway") && node.type !== "exclusiveGateway" && node.incoming.length > 1;
  if (!joins || node.type === "eventBasedGateway") return planEnter(run, token);
  // Its branches have arrived already.
  token.entered = true;
  planLeave(run, token);
}

/** Ends all paths, and undoes all but what the process's start listeners did. */
export async function clearRequest(run: Run): Promise<void> {
  const { state } = run.instance;
  const { root } = run.tokens;
  dropWaits(run, root);
  await cancelTokens(run, run.tokens.childrenOf(root), "cancelled");
  for (const round of state.steps) round.undone ??= "passed";
  if (run.waypoints.begun) undoFrom(run, run.waypoints.begun);
  Object.assign(state, { outcome: undefined, outcomeAfter: undefined, brokenOff: undefined });
  root.done = undefined;
}

/** After `clearRequest`. The route is worked out from the start, on today's data. */
export async function startAgain(run: Run): Promise<void> {
  const { model, instance, tokens, waypoints } = run;
  if (waypoints.first && waypoints.outdated().includes(waypoints.first)) {
    undoFrom(run, waypoints.first);
    waypoints.addFirst();
    await fireExecutionListeners(new Scope(run), model, "start");
  }
  waypoints.addBegun();
  begin(run, tokens.root, model, { id: instance.state.startEvent ?? model.start?.id ?? "" });
}

/** Forgets a point and all that followed it, once their tokens are gone. Answers with the rounds that no longer count. */
export function undoFrom(run: Run, waypoint: Waypoint): StepRound[] {
  const { state } = run.instance;
  const waypoints = [...run.waypoints.from(waypoint)];
  const earlier = run.waypoints.upTo(waypoint);
  for (const waypoint of waypoints) run.waypoints.remove(waypoint);
  const left = run.waypoints.all();
  const beside = left.filter((each) => each.overwritten && !earlier.includes(each));
  restore(run, waypoints, beside);
  undoAdjustmentsAt(run, waypoints);
  reopenDoubts(run, waypoints, earlier);

  const tokens = new Set(waypoints.flatMap(({ rounds = [] }) => rounds));
  const undone = [...tokens].flatMap((token) => StepRounds.of(state.steps).begunBy(token));
  for (const round of undone) round.undone ??= "passed";
  const declared = (among: Waypoint[]) => among.flatMap(({ outcomes = [] }) => outcomes);
  if (state.outcome && declared(waypoints).includes(state.outcome) && !declared(left).includes(state.outcome)) {
    state.outcome = declared(left).findLast((outcome) => outcome !== "named-rejected" && outcome !== "unread");
    state.outcomeAfter = undefined;
  }
  return undone;
}

/** For an approval that now lies ahead of the request again, and has been outdated there. */
export function undoApproval(run: Run, reading: Reading): void {
  for (const round of run.instance.state.steps)
    if (round.token === reading.token && round.verdict === "accepted") round.undone = "passed";
}

/** Puts back what the model has set at these points, unless a path `beside` them has set it too. */
function restore(run: Run, waypoints: Waypoint[], beside: Waypoint[]): void {
  const entries = waypoints.flatMap(({ overwritten = {} }) => Object.entries(overwritten));
  // The oldest value is the last one into the map.
  for (const [key, { value }] of new Map(entries.sort(([, a], [, b]) => b.at - a.at))) {
    const { scopeId, name } = placeOfKey(run, key);
    const holder = run.tokens.find(scopeId);
    if (!holder || beside.some(({ overwritten }) => overwritten?.[key])) continue;
    const place = { instanceId: run.placeOf(holder).instanceId, scopeId, name, createdAt: run.ports.now };
    if (value?.text !== run.variables.stored(scopeId, name)?.text) forgetAdjustments(run, key, value);
    if (value) run.variables.set(place, decode(value));
    else run.variables.delete(scopeId, name);
  }
}
