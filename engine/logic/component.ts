import type { Component } from "../model/component.ts";
import { expressionsOfComponent } from "../model/component.ts";
import { componentOf, type FlowNode } from "../model/graph.ts";
import { namesInComponent } from "../model/steering.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { beginFormula } from "../runtime/origins.ts";
import { fromNamed } from "../runtime/parameters.ts";
import type { CallOutcome, Kept } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { exceed } from "../runtime/time-limits.ts";
import { addJob, anchorOf } from "../runtime/waits.ts";
import { callsAt, firstName } from "./calls.ts";
import { addReport, newReport } from "./component-runs.ts";
import { fail, refusalOf } from "./failures.ts";
import { performComponent } from "./perform-component.ts";
import { applyStoredScript } from "./script-component.ts";
import { freezeVariables, scopesAround } from "./transactions.ts";

/** A service task that runs SQL, an HTTP call, a script, a mail or an assignment. */
export const componentTask: Behaviour = {
  enter: (run, token, node) => enterComponent(new Scope(run, token), node, workOf(node)),
  skip: (run, token, node) => noteSkipped(run, token, workOf(node)),
  // Its time starts anew with each attempt.
  keepsOwnTime: true,
};

function workOf(node: FlowNode): Component {
  const work = componentOf(node);
  if (!work) throw new Error(`The element "${node.id}" is not a component.`);
  return work;
}

async function enterComponent(scope: Scope, node: FlowNode, component: Component): Promise<void> {
  const { run, token } = scope;
  const calls = callsAt(run, token);
  const parts = expressionsOfComponent(component).map(({ expression }) => expression);
  beginFormula(scope, { element: node.id }, namesInComponent(node), parts);
  if (!calls?.mayMake(component))
    return component.type === "assign"
      ? conclude(scope, node, await performComponent(scope, node, component))
      : hold(run, token);
  const name = calls.nextName(run, token);
  const outcome = await calls.outcomeOf(name, () => performComponent(scope, node, component, { calls, name }));
  calls.ended(token);
  if (outcome?.failure && outcome.mailed?.length && !calls.job && !scopesAround(run, token).length) {
    // A start that failed would be repeated, and mail the others again. A job can try for the rest alone.
    if (outcome.report) addReport(run, token, outcome.report);
    return hold(run, token, [{ outcomes: {}, mailed: { call: firstName(run, token), to: outcome.mailed } }]);
  }
  if (outcome) return conclude(scope, node, outcome);
  if (!calls.job?.journal.isCommitted) return hold(run, token);
  const message =
    "its transaction has committed without it, so a listener or a function gives different answers each time";
  throw refusalOf(node, { code: "transaction-failed", message });
}

async function conclude(scope: Scope, node: FlowNode, outcome: CallOutcome): Promise<void> {
  const { run, token } = scope;
  const { report, script, variables = [], failure, limit } = outcome;
  if (report) addReport(run, token, report);
  if (script) await applyStoredScript(scope, node, script);
  for (const [name, value] of fromNamed(variables)) scope.set(name, value);
  const holder = limit === undefined ? undefined : run.tokens.lineOf(token).at(-1 - limit);
  if (holder) await exceed(run, holder);
  else if (failure) await fail(run, token, failure);
  else planLeave(run, token);
}

async function noteSkipped(run: Run, token: Token, { type }: Component): Promise<void> {
  const calls = callsAt(run, token);
  const skipped = async (): Promise<CallOutcome> => ({ report: newReport(run, token, type, "skipped") });
  const outcome = await (calls ? calls.outcomeOf(`${calls.nextName(run, token)} skipped`, skipped) : skipped());
  if (outcome?.report) addReport(run, token, outcome.report);
}

/** Leaves a call to a job. A transaction lives on one connection, so one job makes all the calls inside it. */
function hold(run: Run, token: Token, kept?: Kept[]): void {
  const owner = scopesAround(run, token).at(-1) ?? token;
  token.held = true;
  if (!owner.waits?.some(({ kind }) => kind === "call"))
    addJob(run, owner, anchorOf(run, owner), { kind: "call", data: { hops: run.hops, kept } });
}

/** Does what such a job stands for. */
export function resumeHeld(run: Run, owner: Token): void {
  freezeVariables(run, owner);
  for (const token of run.tokens.all().filter((each) => each.held && run.tokens.lineOf(each).includes(owner))) {
    const node = run.nodeOf(token);
    token.held = undefined;
    run.plan(token, () => enterComponent(new Scope(run, token), node, workOf(node)));
  }
}
