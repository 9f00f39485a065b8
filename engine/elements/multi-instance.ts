import { decode, encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { variablesRead } from "../expressions/variable-reads.ts";
import type { FlowNode, MultiInstance } from "../model/graph.ts";
import { instanceIdIn, wideLoop } from "../runtime/alike.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { settleAmong } from "../runtime/doubts.ts";
import { rememberFinished } from "../runtime/finished.ts";
import { asyncOf, finish, planEnter, planLeave } from "../runtime/lifecycle.ts";
import { mergeVerdicts, verdictsAlsoIn, verdictsOnPath } from "../runtime/path-verdicts.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Loop, Token } from "../runtime/state.ts";
import { addJob } from "../runtime/waits.ts";
import { collect, dropOverviews, writeAggregates } from "./aggregation.ts";
import { instanceLocals, loopCounters, loopItems } from "./loop-items.ts";

/** A multi-instance activity or a standard loop as a whole. Each instance is a token under it. */
export const loopBody: Behaviour = {
  isLoop: true,
  enter: (run, token, { multiInstance }) => multiInstance && enterLoop(run, token, multiInstance),
  childEnded: (run, _, instance) => instanceEnded(run, instance),
  cancel(run, token) {
    if (token.loop) dropOverviews(new Scope(run, token), run.nodeOf(token));
  },
};

/** An instance does its activity's work, and then reports to the loop in place of taking flows. */
export const asInstance = (activity: Behaviour): Behaviour => ({ ...activity, leave: completeInstance });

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

async function enterLoop(run: Run, token: Token, loop: MultiInstance): Promise<void> {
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

async function completeInstance(run: Run, instance: Token): Promise<void> {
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
async function instanceEnded(run: Run, instance: Token, ending?: () => Promise<void>): Promise<void> {
  const body = bodyAt(run, run.tokens.parentOf(instance));
  const { token, node, loop, progress } = body;
  // An overview takes in the instances that still run.
  if (loop.aggregations?.length) await run.wake();
  progress.completed++;
  if (!loop.standard) writeCounters(body);
  await ending?.();

  const before = token.verdicts;
  token.verdicts = verdictsOnPath(instance);
  const judge = new Scope(run, run.modelOf(token).dialect.completionSeesInstance ? instance : token);
  const isEnough = loop.completionCondition && judge.holds(loop.completionCondition, node);
  run.removeToken(instance);
  if (loop.standard) return repeat(body, true);

  if (isEnough) {
    await cancelChildren(run, token, "not-needed");
    const decided = namesDecidedBy(loop);
    const others = progress.verdicts?.filter(({ name }) => decided.includes(name));
    settleAmong(run, token, others?.filter((each) => !verdictsAlsoIn(before, [each])?.length) ?? []);
    if (decided.length) progress.isDecided = true;
    progress.verdicts = mergeVerdicts(progress.verdicts, token.innerVerdicts)?.filter(
      ({ name }) => !decided.includes(name),
    );
    token.innerVerdicts = undefined;
  }
  // Subprocesses and calls are paths, whose rejections stand. Plain BPMN lets a task's voters overwrite each other.
  if (node.type !== "userTask") {
    progress.verdicts = mergeVerdicts(progress.verdicts, token.verdicts);
    // The next instance does not get this one's verdicts, because its own would replace them.
    token.verdicts = verdictsAlsoIn(before, token.verdicts);
  }
  const next = progress.items?.[progress.started];
  if (isEnough || progress.completed === progress.total) return endLoop(run, token);
  if (next) startInstance(body, decode(next));
  writeAggregates(new Scope(run, token), node, { isFinal: false });
}

/** A completion condition such as `${approved}` says that one instance's answer is enough. One that counts does not. */
function namesDecidedBy({ completionCondition }: MultiInstance): string[] {
  const names = (completionCondition && variablesRead(completionCondition.syntax)) ?? [];
  return names.some((name) => name.startsWith("nrOf")) ? [] : names;
}

export function endLoop(run: Run, token: Token): void {
  const { node, progress } = bodyAt(run, token);
  token.innerVerdicts = mergeVerdicts(token.innerVerdicts, progress.verdicts);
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

function startInstance({ run, token, node, loop, progress }: Body, item: TypedValue | undefined): void {
  const index = progress.started++;
  const isWide = node.type === "userTask" && !loop.sequential && !loop.standard && progress.total >= wideLoop;
  const id = isWide ? instanceIdIn(token.id, index) : undefined;
  const instance = run.addToken(token, { elementId: token.elementId, index, verdicts: token.verdicts }, id);
  const scope = new Scope(run, instance);
  for (const [name, value] of instanceLocals(loop, index, loop.collection && item)) scope.setLocal(name, value);
  planEnter(run, instance);
}

function writeCounters({ run, token, loop, progress: { total, completed } }: Body): void {
  const active = loop.sequential ? Math.min(total, 1) : total - completed;
  const scope = new Scope(run, token);
  for (const [name, value] of loopCounters(total, completed, active)) scope.setLocal(name, value);
}
