import { extensionsIn } from "../../engine/model/extensions/codec.ts";
import { stepCodec } from "../../engine/model/extensions/step.ts";
import type { StepSettings } from "../../engine/model/step-settings.ts";
import { edited, extend, extensionXml, replacing, userTaskIn } from "./user-task.ts";

/** Rewrites one user task's settings. The rest of the file stays as it was written. */
export function withStepSettings(bytes: Uint8Array, stepId: string, settings: StepSettings): Uint8Array {
  const { document, task } = userTaskIn(bytes, stepId);
  const xml = extensionXml(stepCodec.write(settings));
  const [element] = extensionsIn(task, stepCodec);
  if (element) return edited(document, [replacing(element, xml)]);
  return xml ? edited(document, extend(document, task, xml)) : bytes;
}
