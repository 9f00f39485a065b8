import { Expression } from "../../expressions/expression.ts";
import { type HostPlace, namesSomeone, type PolicyBinding } from "../../model/bindings.ts";
import type { Listener } from "../../model/graph.ts";
import type { Script } from "../../model/scripts.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, extensions, vendorChildren } from "../../xml/namespaces.ts";
import { wordsOf } from "./original.ts";
import { isJuel, type Reader } from "./reader.ts";
import { readTimer } from "./timer.ts";

export function readExecutionListeners(reader: Reader, owner: XmlElement): Listener[] {
  const onFlow = owner.name === "sequenceFlow";
  return extensions(owner, "executionListener").flatMap((element) => {
    const event = attribute(element, "event") ?? (onFlow ? "take" : "");
    if (event === "take" && !onFlow) {
      return reader.warn("ignored", element, "take", 'A "take" listener runs only on a sequence flow.') ?? [];
    }
    if (["start", "end", "take"].includes(event))
      return readListener(reader, element, "execution-listener", event) ?? [];
    return reader.unsupported(element, `An execution listener on "${event}"`) ?? [];
  });
}

const taskEvents = ["create", "assignment", "update", "complete", "delete", "timeout", "all"];

/** One that is bound to a policy comes with that policy. */
export function readTaskListener(reader: Reader, element: XmlElement): BoundListener | undefined {
  const event = attribute(element, "event") ?? "all";
  if (!taskEvents.includes(event)) return reader.unsupported(element, `A task listener on "${event}"`);
  const listener = readListener(reader, element, "task-listener", event);
  if (event !== "timeout") return listener;
  const definition = child(element, "timerEventDefinition");
  if (!definition) return reader.error("invalid-attribute", element, "timeout", "A timeout listener needs a timer.");
  return listener && { ...listener, timer: readTimer(reader, definition, { hasVariables: true }) };
}

export type BoundListener = Listener & { bound?: PolicyBinding };

function readListener(reader: Reader, element: XmlElement, place: HostPlace, event: string): BoundListener | undefined {
  if (attribute(element, "onTransaction")) return reader.unsupported(element, "The attribute onTransaction");
  const script = scriptOf(element);
  const written = isJuel(script?.language) ? script?.source : attribute(element, "expression");
  if (written) {
    const expression = reader.expression(element, written);
    return expression && { event, kind: "expression", expression };
  }
  const { elementId, hostCode } = reader;
  const name = script
    ? `script:${elementId}:${event}`
    : (attribute(element, "class") ?? beanName(attribute(element, "delegateExpression")));
  if (!name) return reader.warn("ignored", element, element.tag, "This listener names no class or expression.");
  const binding = hostCode.bindingOf(name, { place, elementId, event, ...script, original: wordsOf(element.children) });
  if (binding?.kind === "policy") return { event: "complete", kind: "policy", bound: binding };
  // The fields of code that was replaced may name beans that nothing needs any more.
  const hasFields = !script && (!binding || binding.kind === "plugin");
  const code = hostCode.code(name, binding, hasFields ? readFieldExpressions(reader, element) : new Map());
  // On any later event, choosing the person again would undo a transfer.
  return {
    event: binding && namesSomeone(binding) ? "create" : event,
    ...code,
    ...(script && code.kind === "script" && keptBy(element)),
  };
}

/** What Flowable keeps of a listener's script, by the fields of its class or the attributes of its `script`. */
function keptBy(listener: XmlElement): Omit<Script, "source"> {
  const [script] = vendorChildren(listener, "script");
  const setting = (name: string) => (script ? attribute(script, name) : readFields(listener).get(name)?.text);
  return { storesGlobals: setting("autoStoreVariables") === "true", resultVariable: setting("resultVariable") };
}

function scriptOf(listener: XmlElement): { language: string | undefined; source: string } | undefined {
  // The peers' own classes for scripts are one name for many different scripts.
  if (/\.Script(Task|Execution)Listener$/.test(attribute(listener, "class") ?? "")) {
    const fields = readFields(listener);
    const script = fields.get("script");
    // Flowable works out a script that is an expression before it runs it, so its text is no script yet.
    const language = script?.isExpression ? undefined : fields.get("language")?.text;
    return script && { language: isJuel(language) ? undefined : language, source: script.text };
  }
  const [script] = vendorChildren(listener, "script");
  const language = script && (attribute(script, "scriptFormat") ?? attribute(script, "language"));
  return script && { language, source: script.text.trim() };
}

export const beanName = (delegateExpression: string | undefined) =>
  delegateExpression?.replace(/^[$#]\{(.*)\}$/s, "$1").trim();

export function readFieldExpressions(reader: Reader, holder: XmlElement): Map<string, Expression> {
  const fields = new Map<string, Expression>();
  for (const [field, { text, isExpression }] of readFields(holder)) {
    const expression = isExpression ? reader.expression(holder, text) : fixed(text);
    if (expression) fields.set(field, expression);
  }
  return fields;
}

export const fixed = (text: string) => new Expression(text, { kind: "literal", value: text });

export function readFields(listener: XmlElement): Map<string, { text: string; isExpression: boolean }> {
  return new Map(
    vendorChildren(listener, "field").map((field) => {
      const expression = attribute(field, "expression") ?? vendorChildren(field, "expression")[0]?.text;
      const text = expression ?? attribute(field, "stringValue") ?? vendorChildren(field, "string")[0]?.text ?? "";
      return [attribute(field, "name") ?? "", { text: text.trim(), isExpression: expression !== undefined }];
    }),
  );
}
