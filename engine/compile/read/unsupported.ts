import { descendants, type XmlElement } from "../../xml/document.ts";
import { attribute, children, isVendor, namespaces } from "../../xml/namespaces.ts";
import type { Reader } from "./reader.ts";

/** BPMN children that the reader either understands or that only describe. Any other is refused. */
export const knownChildren = new Set([
  "documentation",
  "extensionElements",
  "incoming",
  "outgoing",
  "conditionExpression",
  "auditing",
  "monitoring",
  "humanPerformer",
  "potentialOwner",
  "performer",
  "ioSpecification",
  "property",
  "categoryValueRef",
  "script",
  "dataInputAssociation",
  "dataOutputAssociation",
  "dataInput",
  "dataOutput",
  "inputSet",
  "outputSet",
  "multiInstanceLoopCharacteristics",
  "standardLoopCharacteristics",
  "activationCondition",
  "eventDefinitionRef",
  "loopCardinality",
  "loopDataInputRef",
  "inputDataItem",
  "loopDataOutputRef",
  "outputDataItem",
  "completionCondition",
]);

/** Vendor extensions that change how a process runs. Frameworks invent others, which their engines ignore too. */
const extensionElements = new Set([
  "collection",
  "eventListener",
  "mapException",
  "eventType",
  "variableListenerEventDefinition",
]);

export function refuseUnsupported(reader: Reader, element: XmlElement): void {
  for (const child of element.children) {
    const isRead =
      knownChildren.has(child.name) || (element.name.endsWith("Event") && child.name.endsWith("EventDefinition"));
    if (child.uri === namespaces.bpmn && !isRead) reader.unsupported(child, `<${child.name}>`);
    if (
      child.name.endsWith("Association") &&
      child.children.some(({ name }) => /^(assignment|transformation)$/.test(name))
    ) {
      reader.unsupported(child, `A mapping in <${child.name}>`);
    }
  }
  refuseUnsupportedExtensions(reader, element);
}

export function refuseUnsupportedExtensions(reader: Reader, element: XmlElement): void {
  for (const extension of children(element, "extensionElements").flatMap((each) => each.children)) {
    if (isVendor(extension) && extensionElements.has(extension.name))
      reader.unsupported(extension, `<${extension.tag}>`);
  }
}

/** Settings that the process can run without, and that its author would otherwise count on. */
const unusedSettings = new Map([
  ...["candidateStarterUsers", "candidateStarterGroups", "potentialStarter"].map(
    (name) => [name, "who may start a request is set on the process's page"] as const,
  ),
  ["owner", "a task has an owner only while it is delegated"],
  ["taskCompleterVariableName", "a listener on complete can read authenticatedUserId"],
  ["businessCalendarName", "the timer counts plain time"],
  ["errorVariableTransient", "the code is stored"],
  ["errorVariableLocalScope", "the code is set as any other variable is"],
]);

export function warnOfUnusedSettings(reader: Reader, process: XmlElement): void {
  for (const element of [process, ...descendants(process)]) {
    for (const { name } of [element, ...element.attributes.filter(({ value }) => value.trim())].filter(isVendor)) {
      const reason = unusedSettings.get(name);
      if (reason)
        reader.for(attribute(element, "id")).warn("ignored", element, name, `${name} is not used: ${reason}.`);
    }
  }
}
