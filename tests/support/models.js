// Builds BPMN inline. Every helper answers with XML text, and takes its children as text or lists of text.

const escaped = (text) => String(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Attributes that are undefined are left out. */
export function element(tag, attributes = {}, ...children) {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escaped(value)}"`)
    .join("");
  const content = children.flat(Number.POSITIVE_INFINITY).filter(Boolean).join("\n");
  return content ? `<${tag}${written}>${content}</${tag}>` : `<${tag}${written} />`;
}

export function definitions(...processes) {
  const namespaces = {
    xmlns: "http://www.omg.org/spec/BPMN/20100524/MODEL",
    "xmlns:flowable": "http://flowable.org/bpmn",
    "xmlns:activiti": "http://activiti.org/bpmn",
    "xmlns:camunda": "http://camunda.org/schema/1.0/bpmn",
    "xmlns:countersign": "urn:countersign:bpmn",
    targetNamespace: "urn:example",
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("definitions", namespaces, processes)}\n`;
}

/** A file with one process. `process` is its key, or its attributes. */
export function bpmn(process, ...parts) {
  return definitions(element("process", typeof process === "string" ? { id: process } : process, parts));
}

export const extensions = (...children) => element("extensionElements", {}, children);

/** The start event, whose id is `start`. */
export const start = (...fields) =>
  element("startEvent", { id: "start", "flowable:initiator": "initiator" }, fields.length > 0 && extensions(fields));

export const end = (id = "end", outcome = undefined) => element("endEvent", { id, "countersign:outcome": outcome });

export const userTask = (id, assignee, attributes = {}, ...children) =>
  element("userTask", { id, "flowable:assignee": assignee, ...attributes }, children);

export const exclusive = (id, defaultFlow) => element("exclusiveGateway", { id, default: defaultFlow });
export const parallel = (id) => element("parallelGateway", { id });

/** Its id is `from-to`. */
export const flow = (from, to, condition, ...children) =>
  element(
    "sequenceFlow",
    { id: `${from}-${to}`, sourceRef: from, targetRef: to },
    children,
    condition && element("conditionExpression", {}, escaped(condition)),
  );

export const chain = (...ids) => ids.slice(1).map((id, index) => flow(ids[index], id));

/** Start, these elements one after another, end. */
export function straight(process, ...elements) {
  const ids = elements.map((xml) => / id="([^"]+)"/.exec(xml)[1]);
  return bpmn(process, start(), elements, end(), chain("start", ...ids, "end"));
}

export const field = (id, type = "string", attributes = {}, ...children) =>
  element("flowable:formProperty", { id, type, ...attributes }, children);

/** One instance for each item of the variable `collection`, which is called `user` inside. */
export const loop = (collection, { sequential = false, until } = {}) =>
  element(
    "multiInstanceLoopCharacteristics",
    { isSequential: sequential, "flowable:collection": `\${${collection}}`, "flowable:elementVariable": "user" },
    until && element("completionCondition", {}, escaped(until)),
  );

const listener =
  (tag) =>
  (event, implementation, fields = {}, prefix = "flowable") =>
    element(
      `${prefix}:${tag}`,
      { event, [implementation.startsWith("${") ? "expression" : "class"]: implementation },
      Object.entries(fields).map(([name, stringValue]) => element(`${prefix}:field`, { name, stringValue })),
    );

/** `implementation` is a class name or an expression. */
export const taskListener = listener("taskListener");
export const executionListener = listener("executionListener");

export const policy = (name, settings = {}, attributes = {}) =>
  element(
    "countersign:taskListener",
    { event: "complete", policy: name, ...attributes },
    element("countersign:settings", {}, escaped(JSON.stringify(settings))),
  );

/** Each source is `"manager"`, `"group:<id>"` or a person's id. */
export function approvers(...sources) {
  const written = sources.map((source) => {
    if (source === "manager") return element("countersign:manager");
    const [, group] = source.split("group:");
    return element(group ? "countersign:group" : "countersign:person", { ref: group ?? source });
  });
  return element("countersign:approvers", {}, written);
}

/** A countersign step for the people in the variable `collection`. `listeners` holds its policy. */
export const step = (id, listeners, { collection = "users", sequential = false, name } = {}) =>
  userTask(id, "${user}", { name }, extensions(listeners), loop(collection, { sequential }));

/** The step `vote`, for the people in `users`. Accepted, it leads to the clerk's task `pay`; rejected, it ends. */
export function committee(process, listeners, options = {}) {
  return bpmn(
    process,
    start(),
    step("vote", listeners, options),
    userTask("pay", "clerk"),
    end("paid"),
    end("refused"),
    chain("start", "vote"),
    flow("vote", "pay", "${nextSeqId == 'accept'}"),
    flow("vote", "refused", "${nextSeqId == 'reject'}"),
    chain("pay", "paid"),
  );
}

/** The same file in Camunda's dialect. */
export const inCamunda = (xml) => xml.replaceAll("flowable:", "camunda:");

/** `implementation` is a plugin's name or an expression. */
export const serviceTask = (id, implementation, attributes = {}, ...children) =>
  element(
    "serviceTask",
    { id, [implementation.startsWith("${") ? "flowable:expression" : "flowable:class"]: implementation, ...attributes },
    children,
  );

export const externalTask = (id, topic, attributes = {}, ...children) =>
  element("serviceTask", { id, "flowable:type": "external", "flowable:topic": topic, ...attributes }, children);

export const retryCycle = (cycle) => element("flowable:failedJobRetryTimeCycle", {}, escaped(cycle));

const timer =
  (tag) =>
  (text, attributes = {}) =>
    element("timerEventDefinition", {}, element(tag, attributes, escaped(text)));

export const timeDate = timer("timeDate");
export const timeDuration = timer("timeDuration");
export const timeCycle = timer("timeCycle");

/** With no code, it catches any error. */
export const errorEvent = (errorRef, attributes = {}) => element("errorEventDefinition", { errorRef, ...attributes });

export const catchEvent = (id, definition) => element("intermediateCatchEvent", { id }, definition);

export const boundary = (id, attachedToRef, definition, { interrupting = true } = {}) =>
  element("boundaryEvent", { id, attachedToRef, cancelActivity: interrupting }, definition);

/** Adds elements and flows to a file's last process. */
export const adding = (xml, ...parts) =>
  xml.replace(/<\/process>(?!.*<\/process>)/s, (close) => parts.flat(Number.POSITIVE_INFINITY).join("\n") + close);

const labelled = (field) => ({ label: field.name, ...field, columns: field.columns?.map(labelled) });

/** A form in our own namespace, which goes among a start event's or a step's extensions. */
export const form = (...fields) =>
  element("countersign:form", {}, escaped(JSON.stringify({ fields: fields.map(labelled) })));

/** A step's settings, which go among its extensions. */
export const stepSettings = (settings) => element("countersign:step", {}, escaped(JSON.stringify(settings)));

/** A process's translations, by language. It goes first among the process's parts. */
export const translating = (translations) =>
  extensions(element("countersign:translations", {}, escaped(JSON.stringify(translations))));

/** The variables that a process shows besides its forms' fields. It goes first among the process's parts. */
export const showing = (...variables) =>
  extensions(element("countersign:show", {}, escaped(JSON.stringify({ variables }))));
