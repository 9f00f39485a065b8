import { faultsIn } from "../../base/schema-faults.ts";
import { defaultStepSettings, type StepSettings, stepSettingsSchema } from "../../model/step-settings.ts";
import type { XmlElement } from "../../xml/document.ts";
import { extensions, namespaces } from "../../xml/namespaces.ts";
import type { Reader } from "./reader.ts";

export const stepElementOf = (task: XmlElement) =>
  extensions(task, "step").find(({ uri }) => uri === namespaces.countersign);

export function readStepSettings(reader: Reader, task: XmlElement): StepSettings {
  const element = stepElementOf(task);
  if (!element) return defaultStepSettings;
  try {
    return stepSettingsSchema.parse(JSON.parse(element.text));
  } catch (error) {
    const reason = faultsIn(error);
    return (
      reader.error("invalid-attribute", element, element.tag, `The step's settings cannot be read: ${reason}`) ??
      defaultStepSettings
    );
  }
}
