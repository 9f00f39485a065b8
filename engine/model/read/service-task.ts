import type { Expression } from "../../expressions/expression.ts";
import type { ExternalWork, Implementation } from "../graph.ts";
import { attribute, child, children, extensions, vendorAttribute, vendorChildren } from "../namespaces.ts";
import type { XmlElement } from "../xml.ts";
import { readPriority } from "./async.ts";
import { beanName, fixed, readFieldExpressions } from "./listeners.ts";
import { isJuel, type Reader } from "./reader.ts";
import { readFault } from "./triggers.ts";

/** `holder` has the attributes: the task itself, or an event's message definition. Undefined if it has none. */
export function readImplementation(reader: Reader, holder: XmlElement, element = holder): Implementation | undefined {
  const expression = (name: string) => reader.expression(holder, vendorAttribute(holder, name));
  const isSet = (name: string) => vendorAttribute(holder, name) === "true";
  const type = vendorAttribute(holder, "type");
  if (type === "external" || type === "external-worker") {
    if (!vendorAttribute(holder, "topic"))
      reader.error("invalid-attribute", holder, "topic", "An external task needs a topic.");
    return externalWork(
      reader,
      element,
      expression("topic") ?? fixed(""),
      readPriority(reader, holder, "taskPriority"),
    );
  }
  const variable = vendorAttribute(holder, "resultVariable") ?? vendorAttribute(holder, "resultVariableName");
  const result = variable
    ? {
        name: variable,
        local: isSet("useLocalScopeForResultVariable"),
        transient: isSet("storeResultVariableAsTransient"),
      }
    : undefined;
  const script = child(holder, "script")?.text;
  const language = attribute(holder, "scriptFormat");
  const juel = isJuel(language ?? "juel") ? script?.trim() : undefined;
  const written = vendorAttribute(holder, "expression") ?? juel;
  const { elementId, hostCode } = reader;
  if (written) {
    const expression = reader.expression(holder, written, "service-call") ?? fixed("");
    const bound = hostCode.serviceCallAt(elementId);
    if (bound?.kind === "topic") return externalWork(reader, element, fixed(bound.topic), undefined);
    return { kind: "expression", expression, result };
  }

  const kind = type ?? unnamedKindOf(holder);
  const name =
    vendorAttribute(holder, "class") ??
    beanName(vendorAttribute(holder, "delegateExpression")) ??
    (kind && `${kind}:${elementId}`);
  if (!name) return undefined;
  const binding = hostCode.bindingOf(name, { place: "service", elementId, source: script?.trim(), language });
  if (binding?.kind === "topic") return externalWork(reader, element, fixed(binding.topic), undefined);
  const [fieldHolder] = children(holder, "extensionElements");
  // The fields of code that was replaced may name beans that nothing needs any more.
  const fields =
    fieldHolder && (!binding || binding.kind === "plugin") ? readFieldExpressions(reader, fieldHolder) : new Map();
  return { ...hostCode.code(name, binding, fields), result: binding?.kind === "nothing" ? undefined : result };
}

/** Work that another engine would do by itself. */
function unnamedKindOf(holder: XmlElement): string | undefined {
  if (holder.name === "scriptTask") return "script";
  if (extensions(holder, "connector").length) return "connector";
  if (holder.name === "businessRuleTask") return "rules";
  return attribute(holder, "implementation") === "##WebService" && attribute(holder, "operationRef")
    ? "web-service"
    : undefined;
}

function externalWork(
  reader: Reader,
  element: XmlElement,
  topic: Expression,
  priority: Expression | undefined,
): ExternalWork {
  const errors = extensions(element, "errorEventDefinition").flatMap((definition) => {
    const condition = reader.expression(definition, attribute(definition, "expression"));
    const fault =
      condition && attribute(definition, "errorRef") ? readFault(reader, definition, "error", true) : undefined;
    return condition && fault?.code ? { condition, code: fault.code, message: fault.message } : [];
  });
  const properties = extensions(element, "properties")
    .flatMap((each) => vendorChildren(each, "property"))
    .map((property): [string, string] => [attribute(property, "name") ?? "", attribute(property, "value") ?? ""]);
  return { kind: "external", topic, priority, errors, properties: new Map(properties) };
}
