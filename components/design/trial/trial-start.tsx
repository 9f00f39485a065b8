import { Button, Stack, Text } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import { type FormEvent, useEffect, useEffectEvent, useState } from "react";
import type { Json } from "@/engine/base/json.ts";
import type { Named } from "@/engine/base/named.ts";
import { withoutUploads } from "@/engine/forms/files.ts";
import type { TrialSetup } from "@/server/requests/trial/trial.ts";
import { FailureNotice } from "../../common/failure.tsx";
import { Notice } from "../../common/notice.tsx";
import type { Failure } from "../../common/use-action.ts";
import { asPerson, DirectoryPicker } from "../../forms/directory-picker.tsx";
import { draftOf, valuesOf } from "../../forms/draft.ts";
import { Fields } from "../../forms/fields.tsx";
import { NameInput } from "../../logic-flows/code-input.tsx";
import { sampleValues } from "./sample-values.ts";

export interface Sample {
  requester: Named;
  variables: Record<string, Json>;
  answers: Record<string, Json>;
  /** Those whom the form names. */
  people: Named[];
}

interface StartProps {
  setup: TrialSetup;
  sample?: Sample;
  tenant: string;
  isBusy: boolean;
  failure?: Failure;
  onMended(): void;
  onStart(sample: Sample): void;
  /** With what was filled in, so that closing the drawer loses none of it. */
  onLeave(sample: Sample): void;
}

function peopleIn(entry: unknown): Named[] {
  if (typeof entry !== "object" || !entry) return [];
  return "known" in entry && typeof entry.known === "boolean"
    ? [entry as Named]
    : Object.values(entry).flatMap(peopleIn);
}

export function TrialStart({ setup, sample, tenant, isBusy, failure, onMended, onStart, onLeave }: StartProps) {
  const t = useTranslations("trial");
  const locale = useLocale();
  const fields = withoutUploads(setup.fields);
  const [requester, setRequester] = useState<Named | undefined>(sample?.requester ?? setup.viewer);
  const [draft, setDraft] = useState(() => draftOf(fields, sample?.variables, sample?.people));
  const [answers, setAnswers] = useState(() =>
    setup.hostCalls.map((name) => ({ name, value: JSON.stringify(sample?.answers[name]) ?? "" })),
  );
  const entered = (requester: Named): Sample => ({
    requester,
    variables: valuesOf(fields, draft),
    answers: sampleValues(answers, locale),
    people: peopleIn(draft),
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (requester) onStart(entered(requester));
  };
  const leave = useEffectEvent(() => onLeave(entered(requester ?? setup.viewer)));
  useEffect(() => () => leave(), []);
  return (
    <form onSubmit={submit}>
      <Stack gap="sm">
        <Text c="dimmed">{t("intro")}</Text>
        <DirectoryPicker
          single
          label={t("requester")}
          kinds={["person"]}
          tenant={tenant}
          value={requester ? [asPerson(requester)] : []}
          onChange={([chosen]) => setRequester(chosen)}
        />
        <Fields
          fields={fields}
          draft={draft}
          onChange={setDraft}
          tenant={tenant}
          failure={failure}
          onMended={onMended}
        />
        {answers.map(({ name, value }, index) => (
          <NameInput
            key={name}
            label={t("answer", { name })}
            description={t("sampleHelp")}
            value={value}
            onChange={(next) => setAnswers(answers.with(index, { name, value: next }))}
          />
        ))}
        {fields.length < setup.fields.length && <Notice tone="grey">{t("noFiles")}</Notice>}
        {setup.skipsCode && <Notice tone="grey">{t("noListeners")}</Notice>}
        <FailureNotice failure={failure} />
        <Button type="submit" w="fit-content" loading={isBusy} disabled={!requester}>
          {t("start")}
        </Button>
      </Stack>
    </form>
  );
}
