import { isDeepStrictEqual } from "node:util";
import { stepElementOf } from "../../engine/compile/read/step-settings.ts";
import { defaultStepSettings, type StepSettings } from "../../engine/model/step-settings.ts";
import { declaration, edited, extend, jsonText, replacing, userTaskIn } from "./user-task.ts";

/** Rewrites one user task's settings. Only those that differ from the default are written. */
export function withStepSettings(bytes: Uint8Array, stepId: string, settings: StepSettings): Uint8Array {
  const { document, task } = userTaskIn(bytes, stepId);
  const differing = Object.entries(settings).filter(
    ([name, value]) => !isDeepStrictEqual(value, defaultStepSettings[name as keyof StepSettings]),
  );
  const xml = differing.length
    ? `<countersign:step ${declaration}>${jsonText(Object.fromEntries(differing))}</countersign:step>`
    : "";
  const element = stepElementOf(task);
  if (element) return edited(document, [replacing(element, xml)]);
  return xml ? edited(document, extend(document, task, xml)) : bytes;
}
