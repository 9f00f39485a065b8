import type { FlowNode } from "../model/graph.ts";
import { comeRound } from "./coming-round.ts";
import type { Run } from "./run.ts";
import type { NamedValue, Token } from "./state.ts";
import type { Waypoint } from "./waypoints.ts";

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
