import { type FlowNode, handlersOf, isEventSubProcess } from "../model/graph.ts";
import { toNamed } from "./parameters.ts";
import { Scope } from "./scope.ts";
import type { Finished, Token } from "./state.ts";

export const undoingStartOf = (node: FlowNode) =>
  node.type === "subProcess" ? handlersOf(node).find(({ trigger }) => trigger?.kind === "compensate") : undefined;

export function finishedAt({ run, token }: Scope): Finished {
  const locals = [...new Scope(run, token).all({ local: true })].filter(([, { transient }]) => !transient);
  return { elementId: token.elementId, variables: toNamed(locals), inner: token.done };
}

export function rememberFinished(scope: Scope, node: FlowNode): void {
  const { run, token } = scope;
  if (node.isForCompensation || isEventSubProcess(node)) return;
  if (!token.done && (token.loop || !(node.compensation || undoingStartOf(node)))) return;
  const owner = run.tokens.parentOf(token);
  // A multi-instance activity's instances count only once it has ended as a whole.
  owner.done = [...(owner.done ?? []), ...(token.loop ? (token.done ?? []) : [finishedAt(scope)])];
}

/** Removes what it returns from the scope's list, so that nothing is undone twice. */
export function takeFinished(owner: Token, activity?: string): Finished[] {
  const isWanted = ({ elementId }: Finished) => (activity ?? elementId) === elementId;
  const [taken, rest] = [owner.done?.filter(isWanted), owner.done?.filter((each) => !isWanted(each))];
  owner.done = rest?.length ? rest : undefined;
  return taken ?? [];
}
