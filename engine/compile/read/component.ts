import type { Component, Named } from "../../model/component.ts";
import type { ComponentSettings } from "../../model/component-settings.ts";
import { extensionsIn } from "../../model/extensions/codec.ts";
import { blockCodec, componentCodec, typeImpliedBy } from "../../model/extensions/logic.ts";
import type { ServiceTask } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { vendorAttribute } from "../../xml/namespaces.ts";
import { fixed } from "./listeners.ts";
import type { Reader } from "./reader.ts";
import { readStatement, readTable } from "./sql.ts";
import { readTemplate, readValue } from "./templates.ts";

/** What a task does by its name alone, as an element such as `<SQLTask>` or in its `type`. */
export const impliedTypeOf = (task: XmlElement) =>
  typeImpliedBy(task.name) ?? typeImpliedBy(vendorAttribute(task, "type"));

const settingsIn = (activity: XmlElement) => extensionsIn(activity, componentCodec)[0];

/** Whether an element's settings say what it does. A script task says that itself. */
export function isComponent(element: XmlElement): boolean {
  const implied = impliedTypeOf(element);
  if (implied) return implied !== "groovy";
  return element.name === "serviceTask" && Boolean(settingsIn(element));
}

type Guards = Pick<ServiceTask, "skipsIf" | "timeoutMs">;

/** The skip condition and the timeout of an activity that is no component. */
export function readGuards(reader: Reader, activity: XmlElement): Guards {
  const element = isComponent(activity) ? undefined : settingsIn(activity);
  if (element && activity.name === "userTask")
    return reader.error("invalid-attribute", element, element.tag, "A user task cannot be a component.") ?? {};
  return guardsOf(reader, activity, element && reader.json(element, "Its settings", blockCodec.read));
}

function guardsOf(reader: Reader, activity: XmlElement, settings?: { skip?: string; timeoutMs?: number }): Guards {
  const isOurs = settings || impliedTypeOf(activity);
  const skip = settings?.skip ?? (isOurs && vendorAttribute(activity, "skipExpression"));
  const skipsIf = skip ? reader.expression(activity, skip, "condition") : undefined;
  if (skipsIf?.fixedText !== undefined || skipsIf?.syntax.kind === "template")
    reader.error("invalid-attribute", activity, "skip", `Its skip condition is text. Put all of it in \${…}.`);
  return { skipsIf, timeoutMs: settings?.timeoutMs };
}

export function readComponent(reader: Reader, task: XmlElement): (Guards & { implementation: Component }) | undefined {
  const element = settingsIn(task);
  if (!element)
    return reader.error("invalid-attribute", task, "component", "It needs its settings, in <countersign:component>.");
  const settings = reader.json(element, "Its settings", () => componentCodec.read(element, impliedTypeOf(task)));
  return settings && { ...guardsOf(reader, task, settings), implementation: compile(reader, element, settings) };
}

function compile(reader: Reader, at: XmlElement, settings: ComponentSettings): Component {
  const value = (written: string) => readValue(reader, at, written);
  const each = <T>(pairs: Named<string>[], read: (written: string) => T) =>
    pairs.map((pair) => ({ name: pair.name, value: read(pair.value) }));
  const base = {
    kind: "component",
    inputs: each(settings.inputs, value),
    outputs: each(settings.outputs, value),
  } as const;
  const { type } = settings;
  switch (type) {
    case "assign":
      return { ...base, type };
    case "script":
      return { ...base, type, source: settings.source };
    case "sql":
    case "table": {
      const sql = type === "sql" ? readStatement(reader, at, settings) : readTable(reader, at, settings);
      return { ...base, type, dataSource: settings.dataSource, maxRows: settings.maxRows, ...sql };
    }
    case "http": {
      const template = (written: string) => readTemplate(reader, at, written, { secrets: true });
      const { method, url, headers, json, body, acceptedStatuses } = settings;
      const content = {
        headers: each(headers, template),
        json: each(json, template),
        body: body ? template(body) : undefined,
      };
      return { ...base, type, method: fixed(method), url: template(url), acceptedStatuses, ...content };
    }
    case "mail": {
      const { to, cc = "", bcc = "", subject } = settings;
      const [text, html] = [settings.text, settings.html].map((body) =>
        body ? readTemplate(reader, at, body) : undefined,
      );
      const addresses = { to: value(to), cc: value(cc), bcc: value(bcc) };
      return { ...base, type, addresses, subject: value(subject), headers: [], text, html };
    }
  }
}
