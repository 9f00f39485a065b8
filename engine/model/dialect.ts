import { namespaces } from "./namespaces.ts";
import { descendants, type XmlElement } from "./xml.ts";

/** Only what the peers disagree on. */
export interface Dialect {
  /** Whether a new task's `assignment` listeners run before its `create` listeners. */
  assignmentBeforeCreate: boolean;
  /** Whether an element's flows are chosen before its `end` listeners run. */
  flowsBeforeEndListeners: boolean;
}

const dialects = {
  flowable: { assignmentBeforeCreate: true, flowsBeforeEndListeners: false },
  camunda: { assignmentBeforeCreate: false, flowsBeforeEndListeners: true },
  countersign: { assignmentBeforeCreate: true, flowsBeforeEndListeners: false },
} satisfies Record<string, Dialect>;

export function dialectOf(process: XmlElement): Dialect {
  const elements = [process, ...descendants(process)];
  const used = new Set(elements.flatMap((element) => [element, ...element.attributes]).map(({ uri }) => uri));
  if (used.has(namespaces.flowable)) return dialects.flowable;
  if (used.has(namespaces.camunda)) return dialects.camunda;
  return used.has(namespaces.activiti) ? dialects.flowable : dialects.countersign;
}
