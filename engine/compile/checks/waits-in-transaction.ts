import { type Finding, flaw } from "../../model/finding.ts";
import { type FlowNode, isExternal, label, type ProcessModel } from "../../model/graph.ts";
import { hasDatabaseWork } from "../../model/transactions.ts";

/** A database transaction lives on one connection, and cannot be put away until a person or a timer comes. */
export function waitsInTransaction(model: ProcessModel): Finding[] {
  return [...model.nodes.values()].filter(waits).flatMap((node) => {
    const transaction = transactionAround(node) ?? (model.flow?.transactional ? model : undefined);
    if (!transaction) return [];
    const message = `It waits inside the database transaction ${label(transaction)}. Move it ahead of that or behind it.`;
    return flaw(node, message);
  });
}

function transactionAround({ parent }: FlowNode): FlowNode | undefined {
  return parent && (parent.isTransaction && hasDatabaseWork(parent) ? parent : transactionAround(parent));
}

function waits(node: FlowNode): boolean {
  const isAsync = [node.async, node.multiInstance?.async].some(
    (async) => async?.before || async?.leave || async?.after,
  );
  if (isAsync || isExternal(node) || ("waits" in node && node.waits)) return true;
  if (node.type === "intermediateCatchEvent") return node.trigger.kind !== "link";
  return node.type === "userTask" || node.type === "receiveTask";
}
