import type { z } from "zod";
import { deadlineDefaults, defaultStepSettings, type StepSettings, stepSettingsSchema } from "../step-settings.ts";
import { jsonCodec } from "./codec.ts";

const json = jsonCodec("step", stepSettingsSchema);

/** `<countersign:step>` on a user task. It holds only the settings that differ from the default. */
export const stepCodec = {
  ...json,

  /** For settings that are half filled in, and so would not pass `read`. */
  withDefaults({ deadline, ...written }: z.input<typeof stepSettingsSchema>): StepSettings {
    const settings = { ...defaultStepSettings, ...written } as StepSettings;
    return deadline ? { ...settings, deadline: { ...deadlineDefaults, ...deadline } } : settings;
  },

  write(settings: StepSettings) {
    const differing = Object.entries(settings).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(defaultStepSettings[name as keyof StepSettings]),
    );
    return json.write(differing.length ? Object.fromEntries(differing) : undefined);
  },
};
