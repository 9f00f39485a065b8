import { useState } from "react";
import { type StepSettings, stepSettingsSchema } from "@/engine/model/step-settings.ts";
import type { StepForm } from "@/server/processes/step-settings.ts";
import { asPerson, type Choice } from "../forms/directory-picker.tsx";

/** The settings being edited. A number that is not typed yet is NaN and a person is "", and the schema refuses both. */
export function useStepDraft(form: StepForm) {
  // Pinned, so that a version published meanwhile is a conflict and is never silently replaced.
  const [version] = useState(form.process.version);
  const [settings, setSettings] = useState(form.settings);
  const [people, setPeople] = useState(form.people.map(asPerson));
  const [showsProblems, setShowsProblems] = useState(false);
  const problems = stepSettingsSchema.safeParse(settings).error?.issues.map(({ path }) => `${path.join(".")}.`) ?? [];
  const person = (id: string) => people.find((each) => each.id === id) ?? asPerson({ id, name: id, known: false });

  return {
    ...{ version, settings, person },
    set: (changes: Partial<StepSettings>) => setSettings((before) => ({ ...before, ...changes })),
    /** Returns whether the settings are complete, and from now on marks those that are not. */
    check() {
      setShowsProblems(true);
      return !problems.length;
    },
    isInvalid: (path = "") => showsProblems && problems.some((each) => each.startsWith(path && `${path}.`)),
    /** A picker's props, for settings that hold ids. */
    picking: (ids: string[], onChange: (ids: string[]) => void) => ({
      kinds: ["person" as const],
      tenant: form.process.tenant,
      value: ids.filter(Boolean).map(person),
      onChange(chosen: Choice[]) {
        setPeople([...people, ...chosen]);
        onChange(chosen.map(({ id }) => id));
      },
    }),
  };
}

export interface SectionProps {
  form: StepForm;
  draft: ReturnType<typeof useStepDraft>;
}
