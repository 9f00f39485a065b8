import { componentTypes } from "@/engine/model/component-settings.ts";
import type { ComponentDraft } from "../../flows/component-draft.ts";
import type { Part } from "../canvas/moddle.ts";
import { extensionsOf, jsonIn } from "../canvas/writer.ts";

export function componentOf(part: Part): ComponentDraft | undefined {
  const written = jsonIn<ComponentDraft>(extensionsOf(part, "component")[0]);
  return written && componentTypes.includes(written.type) ? written : undefined;
}
