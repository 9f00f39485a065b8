import { nextAfter } from "../model/choices.ts";
import { type FlowNode, isActivity, isApproval, type ProcessModel } from "../model/graph.ts";
import { mayWrite, writesToOthers } from "../model/outside-writes.ts";
import { flowsAfter, reachable } from "../model/paths.ts";
import { formulasBehind } from "../runtime/adjustments.ts";
import { followsInterruption, roundsInDoubt } from "../runtime/doubts.ts";
import type { Edit } from "../runtime/edits.ts";
import { goBackTo, undoApproval } from "../runtime/going-back.ts";
import { isSameFormula } from "../runtime/origins.ts";
import { placeOfKey, see } from "../runtime/readings.ts";
import type { Run } from "../runtime/run.ts";
import type { StepRound, Token } from "../runtime/state.ts";
import type { Reading, Waypoint } from "../runtime/waypoints.ts";
import { union } from "../runtime/waypoints.ts";
import { wouldWriteAgain } from "../runtime/written.ts";
import { comesOutDifferently } from "./ask-again.ts";
import { assumeReadings } from "./assumed-readings.ts";
import { noteChangesAfterApproval } from "./outdated.ts";
import { writesInHand } from "./returns.ts";

// The route follows the data. When a person changes a form's value, all that has read it is asked again. Where something
// comes out differently, or a step had approved the old value, the request goes back there.

/** Marks the readings that the command's edits have outdated. It comes ahead of the decision that they came with. */
export async function askAgain(run: Run): Promise<void> {
  const { waypoints } = run;
  const edits = run.edits.splice(0);
  if (!edits.length) return;
  if (waypoints.begun?.isUntraced) await assumeReadings(run, waypoints.begun);
  for (const waypoint of waypoints.all()) {
    for (const reading of waypoint.readings ?? []) {
      const own = edits.filter((edit) => reading.keys.includes(edit.key) && isNewsTo(run, reading, edit));
      if (!own.length) continue;
      const differs = !readsAgainByItself(run, reading) && (await comesOutDifferently(run, reading, own));
      for (const { key, after } of own) see(reading, placeOfKey(run, key).name, after);
      if (!differs) continue;
      const names = own.map(({ key }) => placeOfKey(run, key).name);
      reading.outdatedBy = union(reading.outdatedBy, names);
      waypoints.mayBeOutdated = true;
      run.isEditing = true;
    }
  }
}

function isNewsTo(run: Run, reading: Reading, { key, isForNextStep, ownAt, adjustedAt }: Edit): boolean {
  if (isForNextStep) return reading.kind === "step";
  const isFormula = reading.kind !== "step" && reading.kind !== "flows";
  // What the step made of one voter's entry is not outdated by the next voter's.
  if (!adjustedAt) return !isFormula || reading.element !== ownAt;
  if (isFormula && formulasBehind(run, key).some((formula) => isSameFormula(formula, reading))) return false;
  return !comesAgain(run, reading, adjustedAt);
}

/** Whether the model's own loop leads there on every way on, as to the test of a balance that each pass lowers. */
function comesAgain(run: Run, { element, definitionId, kind }: Reading, token: Token): boolean {
  if (run.placeOf(token).definitionId !== (definitionId ?? run.instance.definitionId)) return false;
  const model = run.modelOf(token);
  // Only the flows of the token's own node are still to come.
  if (element === token.elementId) return kind === "flows";
  const ahead = [...reachable(model, run.nodeOf(token), ({ id }) => id !== element)];
  const isEnd = (node: FlowNode) => node.id !== element && !flowsAfter(model, node).length;
  return ahead.some(({ id }) => id === element) && !ahead.some(isEnd);
}

/** A write that has failed is tried again with the values of that time, which is what a correction is for. */
function readsAgainByItself(run: Run, { token: id = "" }: Reading): boolean {
  const token = run.tokens.find(id);
  return Boolean(token?.held && writesToOthers(run.nodeOf(token)));
}

/** A point that the request must go back to. */
export interface Reroute {
  waypoint: Waypoint;
  /** Absent for the request's start. */
  node?: FlowNode;
  fields: string[];
  /** The tokens with nothing under them that have passed it. */
  tokens: Token[];
  /** The tokens among them that are on their way from a rejection or an interrupting event, to its end or to another try. */
  rejected: Token[];
}

/** The earliest outdated point of each path. It throws if the change that this command makes cannot be followed. */
export function reroutesDue(run: Run): Reroute[] {
  const { waypoints, tokens } = run;
  waypoints.tidy(tokens.all());
  for (const reading of waypoints.all().flatMap(({ readings = [] }) => readings))
    if (reading.ahead && reading.outdatedBy && reading.kind === "step") undoApproval(run, reading);
  const due = earliestOutdated(run);
  waypoints.mayBeOutdated = due.length > 0;
  const inHand = run.isEditing && writesInHand(run);
  if (inHand) for (const reroute of due) checkNothingIsWrittenTwice(run, reroute, inHand);
  run.isEditing = false;
  return due;
}

/** In one pass, because each of thousands of instances can have a point of its own. */
function earliestOutdated(run: Run): Reroute[] {
  const { waypoints, tokens } = run;
  const outdated = new Set(waypoints.outdated());
  const behind = new Map<number | undefined, Reroute>();
  for (const waypoint of outdated.size ? waypoints.all() : []) {
    const reroute = behind.get(waypoint.before) ?? (outdated.has(waypoint) ? rerouteAt(run, waypoint) : undefined);
    if (!reroute) continue;
    behind.set(waypoint.id, reroute);
    reroute.fields =
      union(
        reroute.fields,
        waypoint.readings?.flatMap(({ outdatedBy = [] }) => outdatedBy),
      ) ?? [];
  }
  for (const token of tokens.all()) {
    const reroute = behind.get(token.waypoint);
    if (!reroute || tokens.childrenOf(token).length) continue;
    reroute.tokens.push(token);
    if (isFromRejection(run, token) || followsInterruption(run, token)) reroute.rejected.push(token);
  }
  return [...new Set(behind.values())];
}

function rerouteAt(run: Run, waypoint: Waypoint): Reroute {
  return { waypoint, node: modelAt(run, waypoint).nodes.get(waypoint.elementId), fields: [], tokens: [], rejected: [] };
}

const isFromRejection = (run: Run, token: Token) =>
  run.instance.state.steps.some(({ defersChanges }) => defersChanges) &&
  roundsInDoubt(run, token).some(({ defersChanges }) => defersChanges);

const modelAt = (run: Run, { parentId }: Waypoint): ProcessModel =>
  run.modelOf(run.tokens.get(parentId ?? run.instance.id));

function checkNothingIsWrittenTwice(run: Run, { waypoint, fields, tokens, rejected }: Reroute, inHand: Token[]): void {
  const model = modelAt(run, waypoint);
  const nodeIn = (token: Token) =>
    run.tokens
      .lineOf(token)
      .filter((each) => !each.process && run.modelOf(each) === model)
      .map((each) => run.nodeOf(each))[0];
  // Where the model sends a rejected request round again, it repeats the writes of that loop itself.
  const looped = rejected
    .flatMap((token) => nodeIn(token)?.outgoing ?? [])
    .flatMap(({ target }) => [...reachable(model, target, () => true)].map(({ id }) => id));
  const writing = inHand.filter((token) => tokens.includes(token));
  const writes = [...(waypoint.writes ?? []), ...writing.flatMap((token) => nodeIn(token)?.id ?? [])];
  const id = writes.find((each) => !looped.includes(each));
  if (id !== undefined) throw wouldWriteAgain(model, id, fields);
}

/** Goes back at once, unless the request cannot move, or the model may be about to end it or to send it round itself. */
export async function followData(run: Run): Promise<void> {
  await askAgain(run);
  const { status, suspended, state } = run.instance;
  if (status !== "running") return;
  const due = reroutesDue(run);
  if (suspended || state.returned?.to === "requester") return;
  for (const reroute of due) if (reroute.tokens.length && !reroute.rejected.length) await goBack(run, reroute);
}

/**
 * A change that came with a rejection is followed before anyone is asked again, before another path does more work, and
 * before a write that an acceptance would have led to as well, and before a join.
 */
export async function reroutesAhead(run: Run, token: Token, node: FlowNode): Promise<boolean> {
  if (!run.waypoints.mayBeOutdated) return false;
  // Once branches have joined, the way back is through their fork, and would repeat the others' writes.
  const isJoin = node.incoming.length > 1 && (node.type === "parallelGateway" || node.type === "inclusiveGateway");
  const cannotWait =
    (node.type === "userTask" && isApproval(node)) || (isJoin && [...run.modelOf(token).nodes.values()].some(mayWrite));
  const goesOn = (rejected: Token[]) => !rejected.includes(token) || writesAsIfAccepted(run, token, node);
  const reroute = reroutesDue(run).find(
    ({ tokens, rejected }) => tokens.includes(token) && (cannotWait || (isActivity(node) && goesOn(rejected))),
  );
  if (reroute) await goBack(run, reroute);
  return Boolean(reroute);
}

function writesAsIfAccepted(run: Run, token: Token, node: FlowNode): boolean {
  if (!writesToOthers(node) && node.type !== "callActivity") return false;
  const model = run.modelOf(token);
  const asksNobody = (each: FlowNode) => each.type !== "userTask" || !isApproval(each);
  return roundsInDoubt(run, token).some((round) => {
    const step = model.nodes.get(round.step);
    const next = step?.type === "userTask" ? [...nextAfter(model, step, "accepted")] : [];
    return next.some((each) => reachable(model, each, asksNobody).has(node));
  });
}

/** Those whose paths have ended. No change undoes one: only a new round of its step does. */
function endedRejections(run: Run): StepRound[] {
  const rejections = run.instance.state.steps.filter((round) => round.defersChanges && !round.settled && !round.undone);
  const carried = new Set(rejections.length ? run.tokens.all().flatMap((token) => roundsInDoubt(run, token)) : []);
  return rejections.filter((round) => !carried.has(round));
}

export async function goBack(run: Run, { waypoint, node, fields }: Reroute): Promise<void> {
  noteChangesAfterApproval(run);
  const at = run.tokens.get(waypoint.parentId ?? run.instance.id);
  run.record({ type: "request-rerouted", element: node?.id, fields }, at);
  const standing = endedRejections(run);
  await goBackTo(run, waypoint);
  for (const round of standing) round.undone = undefined;
}
