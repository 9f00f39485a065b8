import { Refusal } from "../base/refusal.ts";
import { type FlowNode, type ProcessModel, triggerOf } from "../model/graph.ts";
import { leadsToWrite, writesOnce } from "../model/outside-writes.ts";
import type { Run } from "./run.ts";
import type { Token } from "./state.ts";
import { forgetVisits, visitsBefore } from "./visits.ts";
import { union } from "./waypoints.ts";

// Neither a return nor a change takes a request back to before something that has written to another system.

/** For a token whose work is done, though it may not have left yet. */
export function markWritten(run: Run, token: Token): void {
  if (writesOnce(run.nodeOf(token)) && !token.loop && !token.skipped) barWayBack(run, token);
}

/** For a token that has set off work which may write, and which going back would not stop but set off again. */
export function markSetOff(run: Run, token: Token): void {
  if (!token.process && !run.nodeOf(token).repeatable) barWayBack(run, token);
}

/** `holder` waits for `event`, and catches there what `thrower` has thrown. */
export function markCaught(run: Run, thrower: Token, holder: Token, event: FlowNode): void {
  const runsBeside = (event.type === "boundaryEvent" || event.type === "startEvent") && !event.interrupting;
  if (runsBeside && leadsToWrite(run.modelOf(holder), event)) markSetOff(run, thrower);
}

/** A job's or a worker's write may have happened, though its attempt has failed or has not ended. */
export function isWriting(run: Run, token: Token): boolean {
  const isInHand = token.held || token.waits?.some(({ kind }) => kind === "external-task");
  return Boolean(isInHand) && writesOnce(run.nodeOf(token));
}

/** For an event that is about to break off all under `holder`. An error says itself that the work was not done. */
export function markCutOff(run: Run, holder: Token, event: FlowNode): void {
  if (triggerOf(event)?.kind === "error") return;
  const { tokens } = run;
  for (const token of tokens.all())
    if (isWriting(run, token) && tokens.lineOf(token).includes(holder)) barWayBack(run, token);
}

function barWayBack(run: Run, token: Token): void {
  const line = run.tokens.lineOf(token).filter(({ process }) => !process);
  for (const waypoint of run.waypoints.passedBy(token)) {
    // Seen from a caller, it is the call that writes.
    const { instanceId } = run.tokens.find(waypoint.parentId ?? "") ?? {};
    const { elementId } = line.find((each) => each.instanceId === instanceId) ?? token;
    waypoint.writes = union(waypoint.writes, [elementId]);
  }
  run.instance.state.hasWritten = true;
  forgetVisits(run, visitsBefore(run, token) ?? []);
}

/** `id` is the element that has written, or empty where that is not known. */
export function wouldWriteAgain(model: ProcessModel, id: string, changed: string[]): Refusal {
  const [names, work] = [changed.join(", "), model.nodes.get(id)?.name ?? (id || (model.name ?? model.id))];
  const message = `A change to ${names} would send the request back to before "${work}", which has written to another system. Keep the value, or end this request and file a new one.`;
  return new Refusal("would-write-again", message, { changed, names, work });
}
