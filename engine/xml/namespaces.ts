import type { XmlElement } from "./document.ts";

export const namespaces = {
  bpmn: "http://www.omg.org/spec/BPMN/20100524/MODEL",
  diagram: "http://www.omg.org/spec/BPMN/20100524/DI",
  countersign: "urn:countersign:bpmn",
  flowable: "http://flowable.org/bpmn",
  activiti: "http://activiti.org/bpmn",
  camunda: "http://camunda.org/schema/1.0/bpmn",
} as const;

/** In the order that an extension attribute is looked up. Files bind any prefix to any of them. */
const vendors: string[] = [namespaces.countersign, namespaces.flowable, namespaces.activiti, namespaces.camunda];

export const isVendor = ({ uri }: { uri: string }) => vendors.includes(uri);

export function attribute(element: XmlElement, name: string, uri = ""): string | undefined {
  return element.attributes.find((each) => each.name === name && each.uri === uri)?.value.trim() || undefined;
}

export function vendorAttribute(element: XmlElement, name: string): string | undefined {
  return vendors.map((uri) => attribute(element, name, uri)).find(Boolean);
}

export function children(element: XmlElement, name: string, uri: string = namespaces.bpmn): XmlElement[] {
  return element.children.filter((each) => each.name === name && each.uri === uri);
}

export function child(element: XmlElement, name: string, uri?: string): XmlElement | undefined {
  return children(element, name, uri)[0];
}

export function vendorChildren(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((each) => each.name === name && isVendor(each));
}

export function extensions(element: XmlElement, name: string): XmlElement[] {
  return children(element, "extensionElements").flatMap((each) => vendorChildren(each, name));
}
