// Short ways to draw the elements of these tests, on top of ../support/models.js.

import { definitions, element, extensions, flow, inCamunda, userTask } from "../../support/models.js";

const idOf = (part) => / id="([^"]+)"/.exec(part)?.[1] ?? part;

/** Connects parts in a row. Each is an element, the id of one drawn elsewhere, or the next flow's condition. */
export function path(...parts) {
  const drawn = [];
  let from;
  let condition;
  for (const part of parts.flat()) {
    if (part.startsWith("${")) condition = part;
    else {
      drawn.push(part.startsWith("<") && part, from && flow(from, idOf(part), condition));
      [from, condition] = [idOf(part), undefined];
    }
  }
  return drawn.filter(Boolean);
}

export const node = (tag, id, ...children) => element(tag, { id }, children);
export const startAt = (id, ...children) => node("startEvent", id, children);
export const endAt = (id, ...children) => node("endEvent", id, children);
export const throwEvent = (id, definition) => node("intermediateThrowEvent", id, definition);
export const inclusive = (id, defaultFlow) => element("inclusiveGateway", { id, default: defaultFlow });
export const complex = (id, condition) => node("complexGateway", id, text("activationCondition", condition));
export const text = (tag, content, attributes) =>
  element(tag, attributes, String(content).replaceAll("&", "&amp;").replaceAll("<", "&lt;"));

/** A task for the person who has its id as a name. */
export const task = (id, ...children) => userTask(id, id, {}, children);

/** From the start event `<id>Start` through these to the end event `<id>End`. */
export const through = (id, ...parts) => path(startAt(`${id}Start`), ...parts, endAt(`${id}End`));

export const subProcess = (id, ...parts) => node("subProcess", id, parts);

/** An event subprocess that runs these parts in a row. */
export const handler = (id, definition, parts, { interrupting = true } = {}) =>
  element(
    "subProcess",
    { id, triggeredByEvent: true },
    path(element("startEvent", { id: `${id}Start`, isInterrupting: interrupting }, definition), parts),
  );

export const call = (id, calledElement, attributes = {}, ...children) =>
  element("callActivity", { id, calledElement, ...attributes }, children);

export const passIn = (attributes) => element("flowable:in", attributes);
export const passOut = (attributes) => element("flowable:out", attributes);

/** `{ name: content }` for each direction. The content is XML. */
export function parameters({ inputs = {}, outputs = {} }) {
  const written = (tag, values) => Object.entries(values).map(([name, value]) => element(tag, { name }, value));
  return extensions(
    element(
      "flowable:inputOutput",
      {},
      written("flowable:inputParameter", inputs),
      written("flowable:outputParameter", outputs),
    ),
  );
}

export const times = (count, { sequential = false, until, ...attributes } = {}, ...children) =>
  element(
    "multiInstanceLoopCharacteristics",
    { isSequential: sequential, ...attributes },
    children,
    text("loopCardinality", count),
    until && text("completionCondition", until),
  );

export const message = (messageRef) => element("messageEventDefinition", { messageRef });
/** A name that starts with `local` is declared with the scope of its process instance. */
export const signal = (signalRef, attributes = {}, ...children) =>
  element("signalEventDefinition", { signalRef, ...attributes }, children);
export const escalation = (escalationRef, attributes = {}) =>
  element("escalationEventDefinition", { escalationRef, ...attributes });
export const conditional = (condition, attributes = {}) =>
  element("conditionalEventDefinition", attributes, text("condition", condition));
export const link = (name) => element("linkEventDefinition", { name });
export const terminate = (attributes = {}) => element("terminateEventDefinition", attributes);
export const compensate = (activityRef) => element("compensateEventDefinition", { activityRef });
export const cancel = () => element("cancelEventDefinition");

/** Makes the activity `by`, which is XML, the compensation handler of the one with this id. */
export const undone = (id, by) => [
  element("boundaryEvent", { id: `${id}Undone`, attachedToRef: id }, compensate()),
  by.replace(/ id=/, ' isForCompensation="true" id='),
  element("association", { sourceRef: `${id}Undone`, targetRef: idOf(by) }),
];

export const process = (id, ...parts) => node("process", id, parts);

/** A file of these processes, which declares the messages, signals and escalations that they name. */
export function file(...processes) {
  const declarations = new Set();
  const declare = (_, tag, name) => {
    const id = `${name}-${tag}`;
    const scope = name.startsWith("local") ? "processInstance" : undefined;
    declarations.add(
      element(tag, { id, [tag === "escalation" ? "escalationCode" : "name"]: name, "flowable:scope": scope }),
    );
    return `${tag}Ref="${id}"`;
  };
  const drawn = processes.map((xml) => xml.replace(/(message|signal|escalation)Ref="([^"]+)"/g, declare));
  return definitions(drawn, [...declarations]);
}

/** A file with one process. */
export const model = (id, ...parts) => file(process(id, parts));

/** Each turns a file as it is drawn here into that dialect. */
export const dialects = {
  flowable: (xml) => xml,
  camunda: inCamunda,
  countersign: (xml) => xml.replaceAll("flowable:", "countersign:"),
};

/** The steps that are open, sorted. */
export const stepsOf = async (request) => (await request.open()).map((each) => each.split(":")[0]).sort();

/** How often each element was entered. */
export const visitsTo = async (request, id) =>
  (await request.events("element-entered")).filter(({ element }) => element === id).length;

/** Completes these people's tasks in order, and answers with the steps that are then open. */
export async function stepsAfter(request, ...people) {
  for (const person of people) await request.complete(person);
  return stepsOf(request);
}
