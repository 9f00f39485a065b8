// What processes and subprocesses share.

import { Refusal } from "../base/refusal.ts";
import {
  type Container,
  handlersOf,
  isEventSubProcess,
  type ProcessModel,
  type StartEvent,
  startsOf,
} from "../model/graph.ts";
import { listenFor, stopHandlers } from "./catching.ts";
import { initialValue } from "./days.ts";
import { planEnter } from "./lifecycle.ts";
import { unbound } from "./listeners.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { setLimit } from "./time-limits.ts";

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
  for (const [name, value] of data) scope.setLocal(name, initialValue(scope, value));
}

export function begin(run: Run, owner: Token, container: Container, start: Pick<StartEvent, "id">): void {
  if (owner.process && run.hasTimeLimits) setLimit(run, owner);
  for (const handler of handlersOf(container)) listenFor(run, owner, handler);
  planEnter(run, run.addToken(owner, { elementId: start.id, verdicts: owner.verdicts }));
}

/** The `childEnded` of a scope that lasts as long as any path in it. Its transaction commits before `end`. */
export const whenEmpty = (end: (run: Run, owner: Token) => void | Promise<void>) => async (run: Run, owner: Token) => {
  const rest = run.tokens.childrenOf(owner);
  if (!rest.length) {
    if (!run.calls || (await run.calls.commitAt(run, owner))) await end(run, owner);
    return;
  }
  const { eventSubProcessesStopWithMainPath } = run.modelOf(owner).dialect;
  if (eventSubProcessesStopWithMainPath && rest.every((each) => isEventSubProcess(run.nodeOf(each))))
    stopHandlers(run, owner);
};
