import type { Expression } from "../expressions/expression.ts";
import { toLong } from "../expressions/operand.ts";
import { newJob } from "../jobs/new-job.ts";
import type { FlowNode } from "../model/graph.ts";
import type { JobBody } from "./records.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token, Wait } from "./state.ts";

export function addWait(token: Token, wait: Wait): void {
  token.waits = [...(token.waits ?? []), wait];
}

/** Every way out of an element ends here, so no timer, job or external task outlives its token. */
export function dropWaits({ ledger }: Run, token: Token, which: (wait: Wait) => boolean = () => true): void {
  if (!token.waits) return;
  for (const { id, kind } of token.waits.filter(which)) {
    (kind === "external-task" ? ledger.externalTasks : ledger.jobs).remove(id);
  }
  const rest = token.waits.filter((wait) => !which(wait));
  token.waits = rest.length ? rest : undefined;
}

export function addJob(run: Run, token: Token, node: FlowNode, body: JobBody, dueAt = run.ports.now): void {
  const scope = new Scope(run, token);
  const job = run.ledger.jobs.add(
    newJob(body, run.ports.now, {
      ...scope.instance,
      tokenId: token.id,
      elementId: node.id,
      dueAt,
      priority: priorityOf(scope, node, node.jobPriority ?? run.model.jobPriority),
    }),
  );
  const kind = body.kind === "timer" ? "timer" : body.kind === "async-before" ? "arrival" : "departure";
  addWait(token, { id: job.id, kind, elementId: node.id });
}

export function priorityOf(scope: Scope, node: FlowNode, priority: Expression | undefined): string {
  return priority ? scope.read(priority, node, (value) => BigInt.asIntN(64, toLong(value)).toString()) : "0";
}
