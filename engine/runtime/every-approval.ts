import { remembered } from "../base/remembered.ts";
import { saysRejected } from "../forms/outcome.ts";
import { ownFields } from "../model/answers.ts";
import {
  componentOf,
  type FlowNode,
  isApproval,
  isEventSubProcess,
  isExternal,
  type ProcessModel,
  triggerOf,
  type UserTask,
  writtenName,
} from "../model/graph.ts";
import { leadingTo } from "../model/paths.ts";
import { namesReadAt } from "../model/steering.ts";
import type { Run } from "./run.ts";
import { endingOf } from "./status.ts";

// Whether a request has every approval, and only waits to be carried out. That is no status: a return or a correction can
// still undo it. Whatever cannot be known from the model counts against it.

export function hasEveryApproval(run: Run): boolean {
  const { status, state } = run.instance;
  if (status !== "running" || state.returned) return false;
  // Most commands are votes at an open step, and get no further than this.
  if (!state.steps.length || state.steps.some(({ verdict, undone }) => verdict !== "accepted" && !undone)) return false;
  const places = run.tokens
    .all()
    .flatMap((token) => (token.process ? [] : { node: run.nodeOf(token), ...aheadIn(run.modelOf(token)) }));
  return (
    places.every(({ node, settled }) => settled(node)) &&
    // A request whose last mail is on its way is about to end, and says so then.
    places.some(({ node, waits }) => waits.has(node)) &&
    endingOf(run).status === "approved"
  );
}

const aheadIn = remembered((model: ProcessModel) => {
  const nodes = [...model.nodes.values()];
  const unsettled = leadingTo(
    model,
    nodes.filter((node) => mayDecide(model, node)),
  );
  // An event subprocess can begin at any moment, and a compensation goes back to what is behind the tokens.
  const isForeseeable = !nodes.some((node) => isEventSubProcess(node) || node.isForCompensation);
  return {
    settled: (node: FlowNode) => isForeseeable && !unsettled.has(node),
    waits: leadingTo(model, nodes.filter(takesTime)),
  };
});

const takesTime = (node: FlowNode) =>
  ["userTask", "receiveTask", "intermediateCatchEvent"].includes(node.type) || isExternal(node);

/** Whether what happens at a node can ask for an approval, outdate one, or lead to another end than an approval. */
function mayDecide(model: ProcessModel, node: FlowNode): boolean {
  if (node.outgoing.some(({ condition, skip }) => condition ?? skip)) return true;
  switch (node.type) {
    case "userTask":
      return isApproval(node) || changesWhatCounts(model, node);
    case "callActivity":
    case "eventBasedGateway":
    case "complexGateway":
      return true;
    case "boundaryEvent":
      return node.trigger.kind !== "timer";
    case "endEvent": {
      const isNo = node.outcome ? node.outcome !== "approved" : saysRejected(writtenName(node) ?? node.id);
      return isNo || ["error", "cancel", "escalation"].includes(triggerOf(node)?.kind ?? "");
    }
    default:
      return false;
  }
}

/** A payment's reference is the step's own matter. A field that another form has, or that the model works with, is not. */
function changesWhatCounts(model: ProcessModel, step: UserTask): boolean {
  const editable = step.form.filter((field) => field.editable).map(({ name }) => name);
  if (!editable.length) return false;
  if (ownFields(step).length < editable.length) return true;
  const nodes = [...model.nodes.values()];
  const asks = (node: FlowNode) =>
    node !== step && "form" in node && node.form.some((field) => field.editable && editable.includes(field.name));
  const reads = (node: FlowNode | undefined) =>
    namesReadAt(model, node)?.some((name) => editable.includes(name)) ?? true;
  return nodes.some(asks) || [undefined, ...nodes.filter((node) => componentOf(node)?.type !== "mail")].some(reads);
}
