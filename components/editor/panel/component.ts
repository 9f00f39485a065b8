import { type ComponentType, componentTypes } from "@/engine/model/component-settings.ts";
import type { ComponentDraft } from "../../flows/component-draft.ts";
import type { Part } from "../canvas/moddle.ts";
import { extensionsOf, jsonIn, settingOf } from "../canvas/writer.ts";

const implied: Record<string, ComponentType> = { sqltask: "sql", tabletask: "table", apitask: "http" };

export function componentOf(part: Part): ComponentDraft | undefined {
  const written = jsonIn<Partial<ComponentDraft>>(extensionsOf(part, "component")[0]);
  const named = written?.type ?? implied[settingOf(part, "type").toLowerCase()];
  const type = componentTypes.find((each) => each === named);
  return type && ({ ...written, type } as ComponentDraft);
}
