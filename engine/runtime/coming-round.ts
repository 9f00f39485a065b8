import { isApproval } from "../model/graph.ts";
import { reachable } from "../model/paths.ts";
import type { Run } from "./run.ts";
import type { Token } from "./state.ts";
import type { Reading, Waypoint } from "./waypoints.ts";
import { wouldWriteAgain } from "./written.ts";

// What becomes of a route's readings when the model's own loop goes over the same nodes again.

/** A loop that brings a token to a node again makes all since its first time there one stretch of the past. */
export function comeRound(run: Run, token: Token, isExit: true | undefined): void {
  const passed = run.waypoints.passedBy(token);
  const first = passed.findLast(
    (each) => each.elementId === token.elementId && each.parentId === token.parentId && each.isExit === isExit,
  );
  if (first) {
    const since = passed.slice(0, passed.indexOf(first));
    for (const reading of [first, ...since].flatMap(({ readings = [] }) => readings)) reading.past = true;
    run.waypoints.fold(since, first);
  }
  for (const waypoint of passed)
    if (waypoint.readings?.some(({ past }) => past)) readAfresh(run, waypoint, token, isExit);
}

/**
 * In a loop that people go round, what the node read last time no longer counts. In any other it does, as in a sum. Where a
 * person does a step again, what followed it then lies ahead, and counts again only if the loop takes a short cut past it.
 */
function readAfresh(run: Run, waypoint: Waypoint, token: Token, isExit: true | undefined): void {
  const { definitionId } = token.instanceId ? run.placeOf(token) : {};
  const { readings = [] } = waypoint;
  const lastStep = readings.findLastIndex(({ kind }) => kind === "step");
  const here = readings.filter(
    (each, index) =>
      each.past &&
      (each.ahead || index <= lastStep) &&
      each.element === token.elementId &&
      each.definitionId === definitionId &&
      Boolean(each.flows) === Boolean(isExit),
  );
  const at = here[0] ? readings.indexOf(here[0]) : -1;
  const earlier = readings.slice(0, Math.max(at, 0));
  const later = readings.slice(at + 1).filter((each) => !here.includes(each));
  for (const reading of earlier)
    if (reading.definitionId === definitionId) noteIfSkipped(run, waypoint, token, reading);

  const node = run.nodeOf(token);
  const isStep = !isExit && node.type === "userTask";
  if (isStep && here.length) for (const reading of later) if (reading.past) reading.ahead = token.elementId;
  // On a new route, nothing of the old one is skipped. Its approvals stand for as long as their data does.
  const isNewRoute = isStep
    ? isApproval(node) && !here.length
    : here.some(({ ahead, outdatedBy }) => ahead && outdatedBy);
  const stays = ({ ahead, kind, keys }: Reading) => !isNewRoute || !ahead || (kind === "step" && keys.length > 0);
  waypoint.readings = [...earlier, ...later.filter(stays)];
  if (isNewRoute) for (const reading of later) reading.ahead &&= offRoute;
}

/** In the place of a step's id, for an approval that lies on another route. */
const offRoute = " ";

/** For a reading that came before the token's node last time. */
function noteIfSkipped(run: Run, waypoint: Waypoint, token: Token, reading: Reading): void {
  const { ahead, element, outdatedBy } = reading;
  if (!ahead || ahead === offRoute || ahead === token.elementId) return;
  const model = run.modelOf(token);
  const leadsHere = (id: string) => {
    const node = model.nodes.get(id);
    const isOnPath = node && node.type !== "boundaryEvent" && id !== token.elementId;
    return isOnPath && reachable(model, node, (each) => each.id !== ahead).has(run.nodeOf(token));
  };
  if (!leadsHere(element)) return;
  reading.ahead = undefined;
  if (!outdatedBy) return;
  const write = waypoint.writes?.find(leadsHere);
  if (write) throw wouldWriteAgain(model, write, outdatedBy);
  run.waypoints.mayBeOutdated = true;
}
