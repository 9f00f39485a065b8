import type { Expression } from "../../expressions/expression.ts";
import type { ExternalWork, Implementation, ServiceTask } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, children, extensions, vendorAttribute, vendorChildren } from "../../xml/namespaces.ts";
import { readPriority } from "./async.ts";
import { impliedTypeOf, isComponent, readComponent } from "./component.ts";
import { canRunAsItIs, fieldsOf, readFlowableTask } from "./flowable-tasks.ts";
import { beanName, fixed, readFieldExpressions } from "./listeners.ts";
import { originalOfTask } from "./original.ts";
import { isJuel, type Reader } from "./reader.ts";
import { readFault } from "./triggers.ts";

type Work = Pick<ServiceTask, "implementation" | "waits" | "skipsIf" | "timeoutMs">;

/** What a service, send, script or business rule task does. */
export function readWork(reader: Reader, task: XmlElement): Work | undefined {
  if (isComponent(task)) {
    const component = readComponent(reader, task);
    return component && { ...component, waits: false };
  }
  const implementation = readImplementation(reader, task);
  const message = "It needs a class, a delegateExpression, an expression or a topic.";
  if (!implementation) return reader.error("invalid-attribute", task, "implementation", message);
  const waits = vendorAttribute(task, "triggerable") === "true";
  // A script that stands in for a Java class runs where that class did, inside the call.
  if (implementation.kind !== "script" || unnamedKindOf(task) !== "script" || waits) return { implementation, waits };
  const { source, storesGlobals, result: keeps } = implementation;
  return {
    implementation: { kind: "component", type: "script", inputs: [], outputs: [], source, storesGlobals, keeps },
    waits,
  };
}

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
  const script = child(holder, "script")?.text ?? fieldsOf(holder).get(impliedTypeOf(holder) ? "script" : "");
  const isGroovy = impliedTypeOf(holder) === "groovy";
  const language = attribute(holder, "scriptFormat") ?? (isGroovy ? "groovy" : undefined);
  const juel = isJuel(language ?? "juel") ? script?.trim() : undefined;
  const written = vendorAttribute(holder, "expression") ?? juel;
  const { elementId, hostCode } = reader;
  if (written) {
    const expression = reader.expression(holder, written, "service-call") ?? fixed("");
    const bound = hostCode.serviceCallAt(elementId);
    if (bound?.kind === "topic") return externalWork(reader, element, fixed(bound.topic), undefined);
    return { kind: "expression", expression, result };
  }

  const kind = isGroovy ? "script" : (type ?? unnamedKindOf(holder));
  const name =
    vendorAttribute(holder, "class") ??
    beanName(vendorAttribute(holder, "delegateExpression")) ??
    (kind && `${kind}:${elementId}`);
  if (!name) return undefined;
  const isBuiltIn =
    name === `${type}:${elementId}` && canRunAsItIs(holder, type) && !reader.registry.listeners.has(name);
  const use = {
    place: "service",
    elementId,
    source: script?.trim(),
    language,
    original: originalOfTask(holder),
    ...(isBuiltIn && { isBuiltIn }),
  } as const;
  const binding = hostCode.bindingOf(name, use);
  if (isBuiltIn && !binding) return readFlowableTask(reader, holder, type);
  if (binding?.kind === "topic") return externalWork(reader, element, fixed(binding.topic), undefined);
  const [fieldHolder] = children(holder, "extensionElements");
  // The fields of code that was replaced may name beans that nothing needs any more.
  const fields =
    fieldHolder && (!binding || binding.kind === "plugin") ? readFieldExpressions(reader, fieldHolder) : new Map();
  const storesGlobals = binding?.kind === "script" && isSet("autoStoreVariables");
  return {
    ...hostCode.code(name, binding, fields),
    ...(storesGlobals && { storesGlobals }),
    result: binding?.kind === "nothing" ? undefined : result,
  };
}

/** Work that another engine would do by itself. */
function unnamedKindOf(holder: XmlElement): string | undefined {
  if (holder.name === "scriptTask" || impliedTypeOf(holder) === "groovy") return "script";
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
