import type { Expression } from "../expressions/expression.ts";
import { toLong } from "../expressions/operand.ts";
import type { FlowNode } from "../model/graph.ts";
import { newJob } from "./new-job.ts";
import type { JobBody } from "./records.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { NamedValue, Token, Wait } from "./state.ts";

export function addWait(token: Token, wait: Wait): Wait {
  token.waits = [...(token.waits ?? []), wait];
  return wait;
}

export const isArmed = (run: Run, holder: Token, wait: Wait) =>
  run.tokens.isLive(holder) && Boolean(holder.waits?.includes(wait));

/** Whether its work is done, and only a job still holds it. */
export const isLeaving = ({ waits }: Token) => Boolean(waits?.some(({ kind }) => kind === "departure"));

/** Every way out of an element ends here, so no timer, job, subscription or external task outlives its token. */
export function dropWaits({ ledger }: Run, token: Token, which: (wait: Wait) => boolean = () => true): void {
  if (!token.waits) return;
  for (const { id, kind } of token.waits.filter(which)) {
    if (kind === "external-task") ledger.externalTasks.remove(id);
    else if (kind === "message" || kind === "signal" || kind === "condition") ledger.subscriptions.remove(id);
    else if (kind !== "trigger") ledger.jobs.remove(id);
  }
  const rest = token.waits.filter((wait) => !which(wait));
  token.waits = rest.length ? rest : undefined;
}

function placeJob(run: Run, token: Token, node: FlowNode, body: JobBody, dueAt: Date) {
  const scope = new Scope(run, token);
  return run.ledger.jobs.add(
    newJob(body, run.ports.now, {
      ...scope.instance,
      tokenId: token.id,
      elementId: node.id,
      dueAt,
      priority: priorityOf(scope, node, node.jobPriority ?? run.modelOf(token).jobPriority),
    }),
  );
}

export function addJob(run: Run, token: Token, node: FlowNode, body: JobBody, dueAt = run.ports.now): void {
  const { id } = placeJob(run, token, node, body, dueAt);
  addWait(token, { id, elementId: node.id, ...waitFor(body) });
}

function waitFor(body: JobBody): Pick<Wait, "kind" | "name"> {
  if (body.kind === "timer") return body.data.isLimit ? { kind: "limit", name: body.data.planned } : { kind: "timer" };
  return { kind: body.kind === "call" ? "call" : body.kind === "async-before" ? "arrival" : "departure" };
}

/** The node that a token's job stands at. For a whole process, that is its start event. */
export function anchorOf(run: Run, token: Token): FlowNode {
  return run.nodeOf(token, token.process ? run.modelOf(token).start?.id : undefined);
}

/** Brings a signal or a changed condition to a waiting token later. The job goes when the wait does. */
export function addEventJob(run: Run, holder: Token, wait: Wait, values: NamedValue[]): void {
  const body: JobBody = { kind: "event", data: { subscription: wait.id, values, hops: 0 } };
  placeJob(run, holder, run.nodeOf(holder, wait.elementId), body, run.ports.now);
}

export function priorityOf(scope: Scope, node: FlowNode, priority: Expression | undefined): string {
  return priority ? scope.read(priority, node, (value) => BigInt.asIntN(64, toLong(value)).toString()) : "0";
}
