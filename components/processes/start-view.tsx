"use client";

import { Button, Group, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type FormEvent, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { StartForm } from "@/server/processes/catalogue.ts";
import type { SavedDraft } from "@/server/requests/drafts.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { checkDraft, draftOf, valuesOf } from "../forms/draft.ts";
import { Fields } from "../forms/fields.tsx";
import { RoutePreview } from "./route-preview.tsx";

export function StartView({ form: latest, saved }: { form: StartForm; saved?: SavedDraft }) {
  const t = useTranslations();
  const router = useRouter();
  const { run, isBusy, failure, setFailure } = useAction();
  const saving = useAction();
  // The fields stay as they were when the page opened, so a live update never changes them under the typist.
  const [{ id: processId, key, tenant, name, description, fields, unbound }] = useState(latest);
  const [draft, setDraft] = useState(() => draftOf(fields, saved?.values, saved?.people));
  const [draftId, setDraftId] = useState(saved?.id);
  // Stays set while the next page loads, so that a second click cannot start a second request.
  const [isStarted, setStarted] = useState(false);

  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (isStarted || saving.isBusy) return;
    const { problems } = checkDraft(fields, draft);
    if (problems.length) return setFailure({ code: "invalid-form", message: "", details: { problems } });
    void run(
      () => perform("submitStartForm", { process: key, tenant, draftId, variables: valuesOf(fields, draft) }),
      ({ id }) => {
        setStarted(true);
        confirmDone(t("catalogue.started"));
        router.push(`/inbox?tab=mine&request=${id}`);
      },
    );
  };
  const save = () =>
    saving.run(
      () => perform("saveDraft", { processId, draftId, variables: valuesOf(fields, draft) }),
      ({ id }) => {
        setDraftId(id);
        // So that reloading the page resumes it.
        history.replaceState(null, "", `?draft=${id}`);
        confirmDone(t("forms.draftSaved"));
      },
    );
  return (
    <Page title={name} subtitle={description} back={{ href: "/new", label: t("titles.new") }} narrow>
      <Card>
        {latest.suspended ? (
          <Notice tone="amber">{t("catalogue.suspended")}</Notice>
        ) : latest.awaited ? (
          <Notice tone="amber">{t("refusals.fields-unsettled", { fields: latest.awaited })}</Notice>
        ) : unbound.length ? (
          <Notice
            tone="amber"
            action={
              latest.mayBind && (
                <Button component={Link} href={`/processes/${latest.id}`} prefetch={false} size="xs" variant="default">
                  {t("processes.bind")}
                </Button>
              )
            }
          >
            {t("processes.unbound", { names: unbound.join(", ") })}
          </Notice>
        ) : (
          <form onSubmit={submit}>
            <Stack>
              {fields.length ? (
                <Fields fields={fields} draft={draft} onChange={setDraft} tenant={tenant} failure={failure} />
              ) : (
                <Text c="dimmed">{t("catalogue.noFields")}</Text>
              )}
              <RoutePreview
                values={valuesOf(fields, draft)}
                isComplete={!checkDraft(fields, draft).problems.length}
                ask={(variables) => perform("routeAhead", { processId, variables, isUnfinished: true })}
              />
              <FailureNotice failure={failure} />
              <FailureNotice failure={saving.failure} />
              <Group gap="xs">
                <Button type="submit" loading={isBusy || isStarted} w={140} flex={{ base: 1, xs: "none" }}>
                  {t("catalogue.submit")}
                </Button>
                {fields.length > 0 && (
                  <Button variant="default" onClick={save} loading={saving.isBusy} disabled={isBusy || isStarted}>
                    {t("forms.saveDraft")}
                  </Button>
                )}
              </Group>
            </Stack>
          </form>
        )}
      </Card>
    </Page>
  );
}
