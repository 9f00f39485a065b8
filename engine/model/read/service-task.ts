import type { Implementation, ServiceTask } from "../graph.ts";
import { attribute, children, extensions, vendorAttribute, vendorChildren } from "../namespaces.ts";
import type { XmlElement } from "../xml.ts";
import { beanName, readFieldExpressions } from "./listeners.ts";
import type { Reader } from "./reader.ts";

export function readService(
  reader: Reader,
  element: XmlElement,
): Pick<ServiceTask, "implementation" | "properties"> | undefined {
  const implementation = readImplementation(reader, element);
  const properties = extensions(element, "properties")
    .flatMap((each) => vendorChildren(each, "property"))
    .map((property): [string, string] => [attribute(property, "name") ?? "", attribute(property, "value") ?? ""]);
  return implementation && { implementation, properties: new Map(properties) };
}

function readImplementation(reader: Reader, element: XmlElement): Implementation | undefined {
  const expression = (name: string) => reader.expression(element, vendorAttribute(element, name));
  const type = vendorAttribute(element, "type");
  if (type === "external" || type === "external-worker") {
    if (!vendorAttribute(element, "topic"))
      reader.error("invalid-attribute", element, "topic", "An external task needs a topic.");
    const topic = expression("topic");
    return topic && { kind: "external", topic, priority: expression("taskPriority") };
  }
  if (type) return reader.unsupported(element, `A service task of type "${type}"`);
  if (vendorAttribute(element, "expression")) {
    const resultVariable = vendorAttribute(element, "resultVariable") ?? vendorAttribute(element, "resultVariableName");
    const written = expression("expression");
    return written && { kind: "expression", expression: written, resultVariable };
  }
  const name = vendorAttribute(element, "class") ?? beanName(vendorAttribute(element, "delegateExpression"));
  const [holder] = children(element, "extensionElements");
  if (name) return { kind: "plugin", name, fields: holder ? readFieldExpressions(reader, holder) : new Map() };
  const message = "A service task needs a class, a delegateExpression, an expression or a topic.";
  return reader.error("invalid-attribute", element, "implementation", message);
}
