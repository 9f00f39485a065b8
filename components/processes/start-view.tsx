"use client";

import { Button, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type FormEvent, useState } from "react";
import { startRequest } from "@/app/_actions/requests.ts";
import type { StartForm } from "@/server/processes/catalogue.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { draftOf, valuesOf } from "../forms/draft.ts";
import { Fields } from "../forms/fields.tsx";

export function StartView({ form: latest }: { form: StartForm }) {
  const t = useTranslations();
  const router = useRouter();
  const { run, isBusy, failure } = useAction();
  // The fields stay as they were when the page opened, so a live update never changes them under the typist.
  const [{ key, tenant, name, description, fields, unbound }] = useState(latest);
  const [draft, setDraft] = useState(() => draftOf(fields));
  // Stays set while the next page loads, so that a second click cannot start a second request.
  const [isStarted, setStarted] = useState(false);

  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (isStarted) return;
    void run(
      () => startRequest({ process: key, tenant, variables: valuesOf(fields, draft) }),
      ({ id }) => {
        setStarted(true);
        confirmDone(t("catalogue.started"));
        router.push(`/inbox?tab=mine&request=${id}`);
      },
    );
  };
  return (
    <Page title={name} subtitle={description} back={{ href: "/new", label: t("titles.new") }} narrow>
      <Card>
        {latest.suspended ? (
          <Notice tone="amber">{t("catalogue.suspended")}</Notice>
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
              <FailureNotice failure={failure} />
              <Button type="submit" loading={isBusy || isStarted} w={{ xs: 140 }}>
                {t("catalogue.submit")}
              </Button>
            </Stack>
          </form>
        )}
      </Card>
    </Page>
  );
}
