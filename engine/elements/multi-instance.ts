import { decode, encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { asyncOf } from "../commands/continue-job.ts";
import { descendantsOf } from "../expressions/syntax.ts";
import type { FlowNode, MultiInstance } from "../model/graph.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { finish, planEnter, planLeave } from "../runtime/lifecycle.ts";
import { alsoIn, carriedBy, joined } from "../runtime/path-verdicts.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Loop, Token } from "../runtime/state.ts";
import { addJob } from "../runtime/waits.ts";
import { collect, writeAggregates } from "./aggregation.ts";
import { rememberFinished } from "./compensation.ts";
import { instanceLocals, loopCounters, loopItems } from "./loop-items.ts";

/** A multi-instance activity or a standard loop: a token for the whole, and one under it for each instance. */
interface Body {
  run: Run;
  token: Token;
  node: FlowNode;
  loop: MultiInstance;
  progress: Loop;
}

function bodyAt(run: Run, token: Token): Body {
  const node = run.nodeOf(token);
  if (!node.multiInstance || !token.loop) throw new Error(`The token ${token.id} is not a multi-instance activity.`);
  return { run, token, node, loop: node.multiInstance, progress: token.loop };
}

export async function enterLoop(run: Run, token: Token, loop: MultiInstance): Promise<void> {
  const items = loop.standard ? [] : loopItems(new Scope(run, token), run.nodeOf(token), loop);
  // A sequential loop keeps its items, so that a change to the list cannot skip or repeat anyone.
  token.loop = {
    total: items.length,
    started: 0,
    completed: 0,
    items: loop.sequential ? items.map(encode) : undefined,
  };
  const body = bodyAt(run, token);
  if (loop.standard) return repeat(body, loop.standard.testBefore);
  writeCounters(body);
  for (const item of loop.sequential ? items.slice(0, 1) : items) startInstance(body, item);
  if (items.length) writeAggregates(new Scope(run, token), body.node, { isFinal: false });
  else endLoop(run, token);
}

export async function completeInstance(run: Run, instance: Token): Promise<void> {
  const node = run.nodeOf(instance);
  const ending = async () => {
    const scope = new Scope(run, instance);
    await finish(scope, node);
    collect(scope, node);
    rememberFinished(scope, node);
    run.record({ type: "element-left", element: node.id, token: instance.id }, instance);
  };
  if (!asyncOf(run, instance).after) return instanceEnded(run, instance, ending);
  await ending();
  // Its visit is over, so cancelling it now must not end it again.
  instance.entered = undefined;
  addJob(run, instance, node, { kind: "async-after", data: {} });
}

/** Counts one instance as done, and goes on from there. `ending` sees the new counters. */
export async function instanceEnded(run: Run, instance: Token, ending?: () => Promise<void>): Promise<void> {
  const body = bodyAt(run, run.tokens.parentOf(instance));
  const { token, node, loop, progress } = body;
  progress.completed++;
  if (!loop.standard) writeCounters(body);
  await ending?.();

  const before = token.carried;
  token.carried = carriedBy(instance);
  const judge = new Scope(run, run.modelOf(token).dialect.completionSeesInstance ? instance : token);
  const isEnough = loop.completionCondition && judge.holds(loop.completionCondition, node);
  run.removeToken(instance);
  if (loop.standard) return repeat(body, true);

  if (isEnough) {
    await cancelChildren(run, token, "not-needed");
    const decided = namesDecidedBy(loop);
    progress.carried = joined(progress.carried, token.gathered)?.filter(({ name }) => !decided.includes(name));
    token.gathered = undefined;
  }
  // Subprocesses and calls are paths, whose rejections stand. Plain BPMN lets a task's voters overwrite each other.
  if (node.type !== "userTask") {
    progress.carried = joined(progress.carried, token.carried);
    // The next instance does not get this one's verdicts, because its own would replace them.
    token.carried = alsoIn(before, token.carried);
  }
  const next = progress.items?.[progress.started];
  if (isEnough || progress.completed === progress.total) return endLoop(run, token);
  if (next) startInstance(body, decode(next));
  writeAggregates(new Scope(run, token), node, { isFinal: false });
}

/** A completion condition such as `${approved}` says that one instance's answer is enough. One that counts does not. */
function namesDecidedBy({ completionCondition }: MultiInstance): string[] {
  const syntax = completionCondition ? descendantsOf(completionCondition.syntax) : [];
  const names = syntax.flatMap((each) => (each.kind === "name" ? each.name : []));
  return names.some((name) => name.startsWith("nrOf")) ? [] : names;
}

export function endLoop(run: Run, token: Token): void {
  const { node, progress } = bodyAt(run, token);
  token.gathered = joined(token.gathered, progress.carried);
  writeAggregates(new Scope(run, token), node, { isFinal: true });
  planLeave(run, token);
}

function repeat(body: Body, isTested: boolean): void {
  const { run, token, node, loop, progress } = body;
  const { condition, maximum = Number.POSITIVE_INFINITY } = loop.standard ?? {};
  const names = new Map([[loop.indexVariable, BigInt(progress.started)]]);
  const goesOn =
    progress.started < maximum && (!isTested || !condition || new Scope(run, token).holds(condition, node, { names }));
  if (goesOn) progress.total++;
  if (goesOn) startInstance(body, undefined);
  else endLoop(run, token);
}

function startInstance({ run, token, loop, progress }: Body, item: TypedValue | undefined): void {
  const index = progress.started++;
  const instance = run.addToken(token, { elementId: token.elementId, index, carried: token.carried });
  const scope = new Scope(run, instance);
  for (const [name, value] of instanceLocals(loop, index, loop.collection && item)) scope.setLocal(name, value);
  planEnter(run, instance);
}

function writeCounters({ run, token, loop, progress: { total, completed } }: Body): void {
  const active = loop.sequential ? Math.min(total, 1) : total - completed;
  const scope = new Scope(run, token);
  for (const [name, value] of loopCounters(total, completed, active)) scope.setLocal(name, value);
}
