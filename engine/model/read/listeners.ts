import type { Expression } from "../../expressions/expression.ts";
import type { Listener } from "../graph.ts";
import { attribute, extensions, vendorChildren } from "../namespaces.ts";
import type { XmlElement } from "../xml.ts";
import type { Reader } from "./reader.ts";

export function readExecutionListeners(reader: Reader, owner: XmlElement): Listener[] {
  const onFlow = owner.name === "sequenceFlow";
  return extensions(owner, "executionListener").flatMap((element) => {
    const event = attribute(element, "event") ?? (onFlow ? "take" : "");
    if (event === "take" && !onFlow) {
      return reader.warn("ignored", element, "take", 'A "take" listener runs only on a sequence flow.') ?? [];
    }
    if (["start", "end", "take"].includes(event)) return readListener(reader, element, event) ?? [];
    return reader.unsupported(element, `An execution listener on "${event}"`) ?? [];
  });
}

export function readTaskListener(reader: Reader, element: XmlElement): Listener | undefined {
  const event = attribute(element, "event") ?? "all";
  if (["create", "assignment", "complete", "delete", "all"].includes(event))
    return readListener(reader, element, event);
  return reader.unsupported(element, `A task listener on "${event}"`);
}

function readListener(reader: Reader, element: XmlElement, event: string): Listener | undefined {
  if (vendorChildren(element, "script").length) return reader.unsupported(element, "A script listener");
  if (attribute(element, "onTransaction")) return reader.unsupported(element, "The attribute onTransaction");
  const written = attribute(element, "expression");
  if (written) {
    const expression = reader.expression(element, written);
    return expression && { event, kind: "expression", expression };
  }
  const name = attribute(element, "class") ?? beanName(attribute(element, "delegateExpression"));
  if (!name) return reader.warn("ignored", element, element.tag, "This listener names no class or expression.");
  return { event, kind: "plugin", name, fields: readFieldExpressions(reader, element) };
}

export const beanName = (delegateExpression: string | undefined) =>
  delegateExpression?.replace(/^[$#]\{(.*)\}$/s, "$1").trim();

export function readFieldExpressions(reader: Reader, holder: XmlElement): Map<string, Expression> {
  const fields = new Map<string, Expression>();
  for (const [field, { text, isExpression }] of readFields(holder)) {
    const expression = reader.expression(holder, isExpression ? text : text.replace(/[$#]\{/g, "\\$&"));
    if (expression) fields.set(field, expression);
  }
  return fields;
}

export function readFields(listener: XmlElement): Map<string, { text: string; isExpression: boolean }> {
  return new Map(
    vendorChildren(listener, "field").map((field) => {
      const expression = attribute(field, "expression") ?? vendorChildren(field, "expression")[0]?.text;
      const text = expression ?? attribute(field, "stringValue") ?? vendorChildren(field, "string")[0]?.text ?? "";
      return [attribute(field, "name") ?? "", { text: text.trim(), isExpression: expression !== undefined }];
    }),
  );
}
