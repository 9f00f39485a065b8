import { remembered } from "../base/remembered.ts";
import { usesDatabase } from "./component.ts";
import { type Container, componentOf, type FlowNode } from "./graph.ts";

// Which parts of a model are a transaction on data sources.

const isTransaction = (node: FlowNode) => node.type === "subProcess" && node.isTransaction;

/** At any depth, but for what is inside a transaction subprocess, which is independent. */
function ownNodesOf({ children }: Container): FlowNode[] {
  return children.flatMap((node) =>
    node.type === "subProcess" && !node.isTransaction ? [node, ...ownNodesOf(node)] : [node],
  );
}

export const hasDatabaseWork = (container: Container) =>
  ownNodesOf(container).some((node) => usesDatabase(componentOf(node)));

/** Any other transaction subprocess is BPMN's own kind, which can wait and is undone by compensation. */
export const mayUseDatabase = (node: FlowNode) =>
  node.type === "subProcess" && isTransaction(node) && reachesDatabase(node);

const reachesDatabase = remembered(
  (container: Container) =>
    hasDatabaseWork(container) || ownNodesOf(container).some(({ type }) => type === "callActivity"),
);

export function sourcesWrittenIn(container: Container): string[] {
  const components = ownNodesOf(container).map(componentOf).filter(usesDatabase);
  return [...new Set(components.filter(({ writes }) => writes).map(({ dataSource }) => dataSource))];
}
