import { Loader, NativeSelect, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Field } from "@/engine/forms/field.ts";
import { takesFiles } from "@/engine/forms/files.ts";
import type { CorrectionForm } from "@/server/monitoring/correction-form.ts";
import { type Failure, useAction } from "../common/use-action.ts";
import { type Draft, draftOf, valuesOf } from "../forms/draft.ts";
import { Fields } from "../forms/fields.tsx";

/** A file belongs to one request, and so do its lines. */
const canBeShared = (field: Field) => field.editable && !takesFiles(field) && !field.columns;

/** One request shows its whole form and sends what was changed. Several get one value, for a field of the first's form. */
export function useCorrection([requestId, ...others]: string[]) {
  const isBulk = others.length > 0;
  const { run, failure } = useAction();
  const [form, setForm] = useState<CorrectionForm>();
  const [shown, setShown] = useState<{ fields: Field[]; initial: Draft; draft: Draft }>();
  const show = (fields: Field[], initial: Draft) => setShown({ fields, initial, draft: initial });
  const choose = (field: Field | undefined) => {
    const fields = field ? [{ ...field, when: undefined }] : [];
    show(fields, draftOf(fields));
  };
  const load = useEffectEvent((id: string) =>
    run(
      () => perform("correctionForm", id),
      (loaded) => {
        setForm(loaded);
        if (isBulk) choose(loaded.fields.find(canBeShared));
        else show(loaded.fields, draftOf(loaded.fields, loaded.values, loaded.people));
      },
    ),
  );
  useEffect(() => {
    if (requestId) void load(requestId);
  }, [requestId]);

  function changes() {
    if (!shown) return { variables: {} };
    const [before, after] = [valuesOf(shown.fields, shown.initial), valuesOf(shown.fields, shown.draft)];
    if (isBulk) return { variables: after };
    const changed = Object.entries(after).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    return { variables: Object.fromEntries(changed), revision: form?.revision };
  }
  const setDraft = (draft: Draft) => setShown((present) => present && { ...present, draft });
  return { isBulk, form, shown, failure, choose, setDraft, changes };
}

interface InputsProps {
  correction: ReturnType<typeof useCorrection>;
  failure: Failure | undefined;
  onMended(): void;
}

export function CorrectionInputs({ correction, failure, onMended }: InputsProps) {
  const t = useTranslations("fixes");
  const { isBulk, form, shown, choose, setDraft } = correction;
  if (!form || !shown) return correction.failure ? null : <Loader size="sm" mx="auto" />;
  if (!shown.fields.length) return <Text c="dimmed">{t("noFields")}</Text>;
  const choices = form.fields.filter(canBeShared);
  return (
    <>
      {isBulk && (
        <NativeSelect
          label={t("field")}
          description={t("sameValue")}
          data={choices.map(({ name, label }) => ({ value: name, label }))}
          onChange={(event) => choose(choices.find(({ name }) => name === event.target.value))}
        />
      )}
      <Fields
        fields={shown.fields}
        draft={shown.draft}
        onChange={setDraft}
        tenant={form.tenant}
        failure={failure}
        onMended={onMended}
      />
    </>
  );
}
