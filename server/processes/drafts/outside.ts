import { Refusal } from "../../../engine/base/refusal.ts";
import { type FlowNode, implementationOf, type ProcessModel, triggerOf } from "../../../engine/model/graph.ts";
import { isAdmin, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { plainText } from "../compare/plain.ts";
import { findVersion } from "../find.ts";
import type { Draft } from "./find.ts";

/** Whether a listener or a task can act outside its request. A script can, by starting another process. */
const isCode = ({ kind, type }: { kind: string; type?: string }) =>
  kind !== "expression" && kind !== "policy" && type !== "assign";

function reachOf(node: FlowNode): unknown[] {
  const [work, trigger] = [implementationOf(node), triggerOf(node)];
  const isHeard = trigger?.kind === "message" || (trigger?.kind === "signal" && !trigger.isLocal);
  const call = node.type === "callActivity" && node;
  return [
    ...(call ? [[call.called, call.binding, call.mayFallBack, call.businessKey, call.ins, call.outs]] : []),
    ...(work && isCode(work) ? [work] : []),
    ...(isHeard ? [trigger] : []),
    ...[node, ...node.outgoing].flatMap(({ executionListeners }) => executionListeners.filter(isCode)),
    ...(node.type === "userTask" ? node.taskListeners.filter(isCode) : []),
  ];
}

/** Each thing that reaches outside, with the name of its element. */
function reachesIn(model: ProcessModel): Map<string, string> {
  const own = [[model, model.executionListeners.filter(isCode)] as const];
  const all = [...own, ...[...model.nodes.values()].map((node) => [node, reachOf(node)] as const)];
  return new Map(
    all.flatMap(([{ id, name }, reaches]) => reaches.map((reach) => [plainText([id, reach]), name ?? id])),
  );
}

/** A process's own admin may keep or remove what reaches outside it, and no more. */
export async function requireMayReach(context: Context, viewer: Viewer, { process }: Draft, model: ProcessModel) {
  if (!process || isAdmin(viewer)) return;
  const allowed = reachesIn((await findVersion(context, process, process.latestVersion)).model);
  for (const [reach, element] of reachesIn(model)) {
    if (allowed.has(reach)) continue;
    const message = `Only a tenant's admin can add or change "${element}", because it reaches outside the process.`;
    throw new Refusal("reaches-outside", message, { element });
  }
}
