import { Refusal } from "../base/refusal.ts";
import { rollBackAt } from "../logic/transactions.ts";
import {
  type Container,
  handlersOf,
  type ProcessModel,
  type StartEvent,
  type SubProcess,
  startsOf,
} from "../model/graph.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { planEnter } from "../runtime/lifecycle.ts";
import { unbound } from "../runtime/listeners.ts";
import { carriedBy, joined } from "../runtime/path-verdicts.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { setLimit } from "../runtime/time-limits.ts";
import { dropWaits } from "../runtime/waits.ts";
import { listenFor } from "./catch-event.ts";

// Scopes: processes, subprocesses, and the event subprocesses that listen while they run.

/** The process or subprocess whose children run under this token. */
export function containerOf(run: Run, token: Token): Container | undefined {
  if (token.process) return run.modelOf(token);
  const node = run.nodeOf(token);
  return node.type === "subProcess" && !token.loop ? node : undefined;
}

/** Returns where the process begins. `at` is the start event whose trigger fired, if one did. */
export function requireStartable(model: ProcessModel, at?: string): StartEvent {
  if (!model.executable || !model.start) {
    throw new Refusal("not-executable", `The process "${model.id}" is marked as not executable.`, {
      process: model.id,
    });
  }
  if (model.unbound.length) throw unbound(model.unbound);
  const starts = startsOf(model);
  const event = starts.find(({ id }) => id === at);
  const isUsual = starts.length === 1 || (model.start.trigger?.kind ?? "timer") === "timer";
  if (event || isUsual || model.dialect.startsAtFirstEvent) return event ?? model.start;
  const message = `The process "${model.id}" has several start events, and starts only by their triggers.`;
  throw new Refusal("not-executable", message, { process: model.id });
}

export function setData(scope: Scope, { data }: Container): void {
  for (const [name, value] of data) scope.setLocal(name, value);
}

export function begin(run: Run, owner: Token, container: Container, start: Pick<StartEvent, "id">): void {
  if (owner.process && run.hasTimeLimits) setLimit(run, owner);
  for (const handler of handlersOf(container)) listenFor(run, owner, handler);
  planEnter(run, run.addToken(owner, { elementId: start.id, carried: owner.carried }));
}

export function enterSubProcess(run: Run, token: Token, node: SubProcess): void {
  const starts = startsOf(node);
  const start = starts.find(({ id }) => id === token.via) ?? starts[0];
  if (!start) throw new Error(`The subprocess "${node.id}" has no start event.`);
  setData(new Scope(run, token), node);
  begin(run, token, node, start);
}

export function stopHandlers(run: Run, owner: Token): void {
  dropWaits(
    run,
    owner,
    ({ kind, elementId }) => kind !== "call" && kind !== "limit" && run.nodeOf(owner, elementId).type === "startEvent",
  );
}

/** Starts the event subprocess that `start` belongs to. */
export async function startHandler(run: Run, owner: Token, start: StartEvent): Promise<Token> {
  const kind = start.trigger?.kind;
  const isHarmless =
    kind === "compensate" || (kind === "escalation" && !run.modelOf(owner).dialect.escalationSubProcessInterrupts);
  const interrupts = kind === "error" || (start.interrupting && !isHarmless);
  const interrupted = interrupts ? run.tokens.childrenOf(owner) : [];
  if (interrupts) {
    stopHandlers(run, owner);
    await cancelChildren(run, owner, "cancelled");
    await rollBackAt(run, owner);
  }
  // It takes the place of those paths, as a join would.
  const carried = joined(carriedBy(owner), ...interrupted.flatMap((each) => [carriedBy(each), each.loop?.carried]));
  const token = run.addToken(owner, { elementId: start.parent?.id ?? "", via: start.id, carried });
  planEnter(run, token);
  return token;
}
