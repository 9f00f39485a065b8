import { namespaces } from "./namespaces.ts";
import { descendants, type XmlElement } from "./xml.ts";

/** Only what the peers disagree on. */
export interface Dialect {
  /** Whether a new task's `assignment` listeners run before its `create` listeners. */
  assignmentBeforeCreate: boolean;
  /** Whether an element's flows are chosen before its `end` listeners run. */
  flowsBeforeEndListeners: boolean;
  /** Whether `async` on a multi-instance activity holds each instance, and not the whole. */
  asyncHoldsEachInstance: boolean;
  /** The wait between a job's attempts, where the model gives none. */
  retryWait: string;
  /** Whether a BPMN error that nothing catches ends its path quietly, instead of failing the call. */
  uncaughtErrorEndsPath: boolean;
}

const flowable: Dialect = {
  assignmentBeforeCreate: true,
  flowsBeforeEndListeners: false,
  asyncHoldsEachInstance: true,
  retryWait: "PT10S",
  uncaughtErrorEndsPath: false,
};

const dialects = {
  flowable,
  camunda: {
    assignmentBeforeCreate: false,
    flowsBeforeEndListeners: true,
    asyncHoldsEachInstance: false,
    retryWait: "PT0S",
    uncaughtErrorEndsPath: true,
  },
  countersign: flowable,
} satisfies Record<string, Dialect>;

export function dialectOf(process: XmlElement): Dialect {
  const elements = [process, ...descendants(process)];
  const used = new Set(elements.flatMap((element) => [element, ...element.attributes]).map(({ uri }) => uri));
  if (used.has(namespaces.flowable)) return dialects.flowable;
  if (used.has(namespaces.camunda)) return dialects.camunda;
  return used.has(namespaces.activiti) ? dialects.flowable : dialects.countersign;
}
