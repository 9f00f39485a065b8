import type { FlowNode } from "../model/graph.ts";
import type { Run } from "./run.ts";
import type { NamedValue, Token } from "./state.ts";
import { union, type Waypoint } from "./waypoints.ts";

// How a token leaves waypoints behind it. Steps, scopes and forks always get one, and any other element once it reads
// one of the forms' values.

/** Before anything happens at a node. */
export function passEntry(run: Run, token: Token, node: FlowNode): void {
  const isScope = node.type === "subProcess" || node.type === "callActivity" || Boolean(node.multiInstance);
  if (!isScope && node.type !== "userTask" && node.type !== "eventBasedGateway") return;
  if (token.index !== undefined || !run.waypoints.first) return;
  const waypoint = addWaypoint(run, token, { via: token.via });
  const { definitionId } = token.instanceId ? run.placeOf(token) : {};
  if (node.type === "userTask")
    waypoint.readings = [{ kind: "step", element: node.id, definitionId, token: token.id, keys: [] }];
}

/** The point at which a token entered its node. The instances of an activity are asked again only as a whole. */
export function waypointAt(run: Run, token: Token): Waypoint | undefined {
  const last = run.waypoints.lastOf(token);
  const isThere = !last || !token.entered || last.token === token.id || token.index !== undefined;
  return isThere ? last : addWaypoint(run, token, { via: token.via });
}

/** The point at which a token, with its work done, chooses its flows. `locals` are those that the choice can see. */
export function passExit(run: Run, token: Token, locals: NamedValue[]): Waypoint | undefined {
  return run.waypoints.first && addWaypoint(run, token, { isExit: true, locals });
}

function addWaypoint(run: Run, token: Token, more: Pick<Waypoint, "via" | "isExit" | "locals">): Waypoint {
  const { id, parentId, elementId, verdicts, visits, kept } = token;
  comeRound(run, token, more.isExit);
  const standing = verdicts?.filter(({ replaced }) => !replaced);
  const locals = [...run.variables.rowsIn(id, kept ?? []), ...(more.locals ?? [])];
  const waypoint = run.waypoints.add({
    before: run.waypoints.lastOf(token)?.id,
    token: id,
    parentId,
    elementId,
    verdicts: standing?.length ? standing : undefined,
    visit: visits?.at(-1)?.visit,
    kept,
    ...more,
    locals: locals.length ? locals : undefined,
  });
  token.waypoint = waypoint.id;
  return waypoint;
}

/** A loop that brings a token to a node again makes all since its first time there one stretch of the past. */
function comeRound(run: Run, token: Token, isExit: true | undefined): void {
  const passed = run.waypoints.passedBy(token);
  const first = passed.findLast(
    (each) => each.elementId === token.elementId && each.parentId === token.parentId && each.isExit === isExit,
  );
  if (first) {
    run.waypoints.fold(passed.slice(0, passed.indexOf(first)), first);
    for (const reading of first.readings ?? []) reading.past = true;
  }
  for (const waypoint of passed)
    if (waypoint.readings?.some(({ past }) => past)) readAfresh(run, waypoint, token, isExit);
}

/**
 * What the node read last time no longer counts. Where a person does a step again, nor does what followed it then, which
 * now lies ahead. Only its approvals are kept, because they stand for as long as their data does.
 */
function readAfresh(run: Run, waypoint: Waypoint, token: Token, isExit: true | undefined): void {
  const { definitionId } = token.instanceId ? run.placeOf(token) : {};
  let isAhead = false;
  waypoint.readings = waypoint.readings?.filter((reading) => {
    if (!reading.past) return true;
    const isHere = reading.element === token.elementId && reading.definitionId === definitionId;
    if (isHere && (reading.kind === "flows") === Boolean(isExit)) {
      isAhead ||= reading.kind === "step";
      return false;
    }
    if (isAhead && reading.kind === "step" && reading.keys.length) reading.ahead = true;
    return !isAhead || reading.ahead;
  });
}

/** For work that has written to another system. Going back to any point before it would write again. */
export function markRouteWritten(run: Run, token: Token): void {
  const line = run.tokens.lineOf(token).filter(({ process }) => !process);
  for (const waypoint of run.waypoints.passedBy(token)) {
    // Seen from a caller, it is the call that writes.
    const { instanceId } = run.tokens.find(waypoint.parentId ?? "") ?? {};
    const { elementId } = line.find((each) => each.instanceId === instanceId) ?? token;
    waypoint.writes = union(waypoint.writes, [elementId]);
  }
}
