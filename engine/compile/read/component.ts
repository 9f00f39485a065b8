import { z } from "zod";
import { faultsIn } from "../../base/schema-faults.ts";
import type { Component, Named } from "../../model/component.ts";
import {
  blockSettingsSchema,
  type ComponentSettings,
  componentSettingsSchema,
  type FlowSettings,
  flowSettingsSchema,
} from "../../model/component-settings.ts";
import type { ServiceTask } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { extensions, namespaces, vendorAttribute } from "../../xml/namespaces.ts";
import { fixed } from "./listeners.ts";
import { readParts, readValue } from "./parts.ts";
import type { Reader } from "./reader.ts";
import { readStatement, readTable } from "./sql.ts";

/** Other names for a task, as an element or as a service task's `type`, in lower case. */
const aliases = new Map([
  ["sqltask", "sql"],
  ["tabletask", "table"],
  ["apitask", "http"],
  ["groovytask", "groovy"],
]);

export const aliasOf = (element: XmlElement) =>
  aliases.get(element.name.toLowerCase()) ?? aliases.get(vendorAttribute(element, "type")?.toLowerCase() ?? "");

/** The BPMN element that one with such a name stands for. */
export function standardNameOf(element: XmlElement): string {
  const alias = aliases.get(element.name.toLowerCase());
  return alias ? (alias === "groovy" ? "scriptTask" : "serviceTask") : element.name;
}

const ours = (element: XmlElement, name: string) =>
  extensions(element, name).find(({ uri }) => uri === namespaces.countersign);

function readJson<Schema extends z.ZodType>(reader: Reader, element: XmlElement, schema: Schema, implied?: object) {
  try {
    return schema.parse({ ...implied, ...z.looseObject({}).parse(JSON.parse(element.text)) });
  } catch (error) {
    const reason = faultsIn(error);
    return reader.error("invalid-attribute", element, element.tag, `Its settings cannot be read: ${reason}`);
  }
}

export function readFlowSettings(reader: Reader, process: XmlElement): FlowSettings | undefined {
  const element = ours(process, "flow");
  return element && readJson(reader, element, flowSettingsSchema);
}

/** Whether an element's settings say what it does. A script task says that itself. */
export function isComponent(element: XmlElement): boolean {
  const alias = aliasOf(element);
  return alias ? alias !== "groovy" : element.name === "serviceTask" && Boolean(ours(element, "component"));
}

type Guards = Pick<ServiceTask, "skipsIf" | "timeoutMs">;

/** The skip condition and the timeout of an activity that is no component. */
export function readGuards(reader: Reader, activity: XmlElement): Guards {
  const element = isComponent(activity) ? undefined : ours(activity, "component");
  if (element && activity.name === "userTask")
    return reader.error("invalid-attribute", element, element.tag, "A user task cannot be a component.") ?? {};
  return guardsOf(reader, activity, element && readJson(reader, element, blockSettingsSchema));
}

function guardsOf(reader: Reader, activity: XmlElement, settings?: { skip?: string; timeoutMs?: number }): Guards {
  const isOurs = settings || aliasOf(activity);
  const skip = settings?.skip ?? (isOurs && vendorAttribute(activity, "skipExpression"));
  const skipsIf = skip ? reader.expression(activity, skip, "condition") : undefined;
  if (skipsIf?.fixedText !== undefined || skipsIf?.syntax.kind === "template")
    reader.error("invalid-attribute", activity, "skip", `Its skip condition is text. Put all of it in \${…}.`);
  return { skipsIf, timeoutMs: settings?.timeoutMs };
}

export function readComponent(reader: Reader, task: XmlElement): (Guards & { implementation: Component }) | undefined {
  const element = ours(task, "component");
  if (!element)
    return reader.error("invalid-attribute", task, "component", "It needs its settings, in <countersign:component>.");
  const settings = readJson(reader, element, componentSettingsSchema, { type: aliasOf(task) });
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
      const parts = (written: string) => readParts(reader, at, written, { secrets: true });
      const { method, url, headers, json, body, acceptedStatuses } = settings;
      const content = { headers: each(headers, parts), json: each(json, parts), body: body ? parts(body) : undefined };
      return { ...base, type, method: fixed(method), url: parts(url), acceptedStatuses, ...content };
    }
    case "mail": {
      const { to, cc = "", bcc = "", subject } = settings;
      const [text, html] = [settings.text, settings.html].map((body) =>
        body ? readParts(reader, at, body) : undefined,
      );
      const addresses = { to: value(to), cc: value(cc), bcc: value(bcc) };
      return { ...base, type, addresses, subject: value(subject), headers: [], text, html };
    }
  }
}
