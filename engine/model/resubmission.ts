import type { FlowNode, ProcessModel, UserTask } from "./graph.ts";
import { defaultStepSettings } from "./step-settings.ts";

const made = new WeakMap<ProcessModel, UserTask>();

/** Where a request waits after a return to its requester. No file draws it: it asks for the start form again. */
export function resubmissionOf(model: ProcessModel): UserTask {
  const step = made.get(model) ?? {
    type: "userTask",
    id: model.nodes.has("requester") ? "countersign:requester" : "requester",
    name: "Revise and resubmit",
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
  };
  made.set(model, step);
  return step;
}

export function nodeIn(model: ProcessModel, id: string): FlowNode | undefined {
  return model.nodes.get(id) ?? (id === resubmissionOf(model).id ? resubmissionOf(model) : undefined);
}
