import { remembered } from "../base/remembered.ts";
import type { FlowNode, ProcessModel, UserTask } from "./graph.ts";
import { defaultStepSettings } from "./step-settings.ts";
import { resubmissionName, translator } from "./translated.ts";

/** Where a request waits after a return to its requester. No file draws it: it asks for the start form again. */
export const resubmissionOf = remembered(
  (model: ProcessModel): UserTask => ({
    type: "userTask",
    id: model.nodes.has("requester") ? "countersign:requester" : "requester",
    name: translator(model, model.language)(resubmissionName),
    original: resubmissionName,
    line: model.line,
    form: model.start?.form ?? [],
    hidden: new Set<string>(),
    settings: defaultStepSettings,
    async: { before: false, leave: false, after: false },
    isForCompensation: false,
    incoming: [],
    outgoing: [],
    boundaries: [],
    inputs: [],
    outputs: [],
    executionListeners: [],
    taskListeners: [],
    candidateUsers: [],
    candidateGroups: [],
  }),
);

export function nodeIn(model: ProcessModel, id: string): FlowNode | undefined {
  return model.nodes.get(id) ?? (id === resubmissionOf(model).id ? resubmissionOf(model) : undefined);
}
