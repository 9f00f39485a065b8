import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Field } from "@/engine/forms/field.ts";
import { Section } from "../builder/section.tsx";
import type { useAction } from "../common/use-action.ts";
import { draftOf, valuesOf } from "../forms/draft.ts";
import { Fields } from "../forms/fields.tsx";
import { isAbout, VariablesInput } from "./variables-input.tsx";

/** What a run is started with: the process's start form, and for a program's other variables, JSON. */
export function useRunInputs(latest: Field[], tenant: string, { failure, setFailure }: ReturnType<typeof useAction>) {
  const t = useTranslations("flows.page");
  // A live update never changes the fields under the typist.
  const [fields] = useState(latest);
  const [draft, setDraft] = useState(() => draftOf(fields));
  const [variables, setVariables] = useState("");
  const isFaulty = isAbout("variables", failure);
  return {
    entered: { form: valuesOf(fields, draft), variables },
    inputs: (
      <>
        {fields.length > 0 && (
          <Fields {...{ fields, draft, tenant, failure }} onChange={setDraft} onMended={() => setFailure(undefined)} />
        )}
        <Section key={String(isFaulty)} title={t("otherVariables")} opens={isFaulty || Boolean(variables)}>
          <VariablesInput value={variables} onChange={setVariables} failure={failure} />
        </Section>
      </>
    ),
  };
}
