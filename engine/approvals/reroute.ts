import { Refusal } from "../base/refusal.ts";
import { type FlowNode, isActivity, isApproval, type ProcessModel } from "../model/graph.ts";
import { writesToOthers } from "../model/outside-writes.ts";
import { reachable } from "../model/paths.ts";
import { steeringExpressions } from "../model/steering.ts";
import { roundsInDoubt } from "../runtime/doubts.ts";
import { goBackTo, undoApproval } from "../runtime/going-back.ts";
import { keyOf, placeOfKey } from "../runtime/readings.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import type { Reading, Waypoint } from "../runtime/waypoints.ts";
import { union } from "../runtime/waypoints.ts";
import { canBeAsked, comesOutDifferently } from "./ask-again.ts";
import { guardsOf } from "./guards.ts";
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
      const own = edits.filter(
        ({ key, isForNextStep }) => reading.keys.includes(key) && (!isForNextStep || reading.kind === "step"),
      );
      if (!own.length || readsAgainByItself(run, reading) || !(await comesOutDifferently(run, reading, own))) continue;
      const names = own.map(({ key }) => placeOfKey(run, key).name);
      reading.outdatedBy = union(reading.outdatedBy, names);
      waypoints.mayBeOutdated = true;
      run.isEditing = true;
    }
  }
}

/** A write that has failed is tried again with the values of that time, which is what a correction is for. */
function readsAgainByItself(run: Run, { token: id = "" }: Reading): boolean {
  const token = run.tokens.find(id);
  return Boolean(token?.held && writesToOthers(run.nodeOf(token)));
}

/** Nothing says what such a request has read, so it is taken to be all that it could have. */
async function assumeReadings(run: Run, begun: Waypoint): Promise<void> {
  const { model, instance } = run;
  const keysOf = (names: Iterable<string>) => [...names].map((name) => keyOf(run, instance.id, name));
  const conditions = model.flows.flatMap(({ condition }) => condition ?? []);
  const sources = [...conditions, ...steeringExpressions(model).keys()].map(({ source }) => source);
  const keys = keysOf(run.variables.namesIn(instance.id));
  const readings: Reading[] = [];
  for (const source of new Set(sources)) {
    const reading: Reading = { kind: "expression", element: model.id, source, keys };
    if (await canBeAsked(run, reading)) readings.push(reading);
  }
  for (const { step: element, verdict, undone } of instance.state.steps) {
    const step = verdict === "accepted" && !undone ? model.nodes.get(element) : undefined;
    if (step?.type === "userTask") readings.push({ kind: "step", element, keys: keysOf(guardsOf(run, model, step)) });
  }
  Object.assign(begun, { isUntraced: undefined, readings: [...readings, ...(begun.readings ?? [])] });
}

/** A point that the request must go back to. */
export interface Reroute {
  waypoint: Waypoint;
  /** Absent for the request's start. */
  node?: FlowNode;
  fields: string[];
  /** The tokens with nothing under them that have passed it. */
  tokens: Token[];
  /** The tokens among them that are on their way from a rejection, to its end or to another try. */
  rejected: Token[];
}

/** The earliest outdated point of each path. It throws if the change that this command makes cannot be followed. */
export function reroutesDue(run: Run): Reroute[] {
  const { waypoints, tokens } = run;
  waypoints.tidy(tokens.all());
  for (const waypoint of waypoints.outdated()) {
    for (const reading of waypoint.readings ?? [])
      if (reading.ahead && reading.outdatedBy) undoApproval(run, waypoint, reading);
  }
  const outdated = waypoints.outdated();
  waypoints.mayBeOutdated = outdated.length > 0;
  const earliest = outdated.filter((each) => waypoints.upTo(each).findLast((one) => outdated.includes(one)) === each);
  const due = earliest.map((waypoint) => rerouteAt(run, waypoint));
  if (run.isEditing) for (const reroute of due) checkNothingIsWrittenTwice(run, reroute);
  run.isEditing = false;
  return due;
}

function rerouteAt(run: Run, waypoint: Waypoint): Reroute {
  const readings = [...run.waypoints.from(waypoint)].flatMap(({ readings = [] }) => readings);
  const tokens = run.tokens
    .all()
    .filter((token) => !run.tokens.childrenOf(token).length && run.waypoints.passedBy(token).includes(waypoint));
  return {
    waypoint,
    node: modelAt(run, waypoint).nodes.get(waypoint.elementId),
    fields: [...new Set(readings.flatMap(({ outdatedBy = [] }) => outdatedBy))],
    tokens,
    rejected: tokens.filter((token) => roundsInDoubt(run, token).some((round) => round.takesOwnWay)),
  };
}

const modelAt = (run: Run, { parentId }: Waypoint): ProcessModel =>
  run.modelOf(run.tokens.get(parentId ?? run.instance.id));

function checkNothingIsWrittenTwice(run: Run, { waypoint, fields, tokens, rejected }: Reroute): void {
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
  const inHand = writesInHand(run).filter((token) => tokens.includes(token));
  const writes = [...(waypoint.writes ?? []), ...inHand.flatMap((token) => nodeIn(token)?.id ?? [])];
  const id = writes.find((each) => !looped.includes(each));
  if (id === undefined) return;
  const [names, work] = [fields.join(", "), model.nodes.get(id)?.name ?? (id || (model.name ?? model.id))];
  const message = `A change to ${names} would send the request back to before "${work}", which has written to another system. Keep the value, or end this request and file a new one.`;
  throw new Refusal("would-write-again", message, { changed: fields, names, work });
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

/** A change that came with a rejection is followed before anyone is asked again, and before another path does more work. */
export async function reroutesAhead(run: Run, token: Token, node: FlowNode): Promise<boolean> {
  if (!run.waypoints.mayBeOutdated) return false;
  const asks = node.type === "userTask" && isApproval(node);
  const reroute = reroutesDue(run).find(
    ({ tokens, rejected }) => tokens.includes(token) && (asks || (isActivity(node) && !rejected.includes(token))),
  );
  if (reroute) await goBack(run, reroute);
  return Boolean(reroute);
}

export async function goBack(run: Run, { waypoint, node, fields }: Reroute): Promise<void> {
  noteChangesAfterApproval(run);
  const at = run.tokens.get(waypoint.parentId ?? run.instance.id);
  run.record({ type: "request-rerouted", element: node?.id, fields }, at);
  await goBackTo(run, waypoint);
}
