import { z } from "zod";
import type { XmlElement } from "../../xml/document.ts";
import { blockSettingsSchema, componentSettingsSchema, flowSettingsSchema } from "../component-settings.ts";
import { jsonCodec } from "./codec.ts";

/** `<countersign:flow>` on a process, which makes it a logic flow. */
export const logicFlowCodec = jsonCodec("flow", flowSettingsSchema);

const component = jsonCodec("component", componentSettingsSchema);

/** `<countersign:component>` on a service task. */
export const componentCodec = {
  ...component,
  /** `type` is what the task's own name implies, for settings that name none. */
  read: ({ text }: XmlElement, type?: string) =>
    component.schema.parse({ type, ...z.looseObject({}).parse(JSON.parse(text)) }),
};

/** The same element on any other activity, where it holds only a skip condition and a time limit. */
export const blockCodec = jsonCodec(component.name, blockSettingsSchema);

/** Other names for a task, as an element or as a service task's `type`, in lower case. */
const taskNames = new Map([
  ["sqltask", "sql"],
  ["tabletask", "table"],
  ["apitask", "http"],
  ["groovytask", "groovy"],
]);

/** What a task of such a name does. */
export const typeImpliedBy = (name = "") => taskNames.get(name.toLowerCase());

/** The BPMN element that one such as `<SQLTask>` stands for. */
export function standardNameOf({ name }: XmlElement): string {
  const type = typeImpliedBy(name);
  if (!type) return name;
  return type === "groovy" ? "scriptTask" : "serviceTask";
}
