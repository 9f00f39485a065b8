"use client";

import { Button } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { StartForm } from "@/server/processes/catalogue.ts";
import type { DraftRow, SavedDraft } from "@/server/requests/filing/drafts.ts";
import type { Entries } from "@/server/requests/filing/entries.ts";
import type { Filed } from "@/server/requests/filing/submissions.ts";
import { Notice } from "../common/notice.tsx";
import { Page } from "../common/page.tsx";
import { FilingForm } from "../forms/filing-form.tsx";

interface StartProps {
  form: StartForm;
  opened: { saved?: SavedDraft; filed?: Filed };
  /** From the request that is filed again. */
  copied?: Entries & { number: string };
  earlierDraft?: DraftRow;
}

export function StartView({ form: latest, opened, copied: firstCopied, earlierDraft }: StartProps) {
  const t = useTranslations();
  // The version stays as it was when the page opened, so a live update never changes the fields under the typist.
  const [first] = useState(latest);
  const [copied] = useState(firstCopied);
  const {
    id: processId,
    definitionId,
    key,
    tenant,
    name,
    description,
    fields,
  } = first.definitionId === latest.definitionId ? latest : first;
  const obstacle = useObstacle(latest);
  const [wasOpen, setWasOpen] = useState(!obstacle || Boolean(opened.saved));
  if (!obstacle && !wasOpen) setWasOpen(true);
  return (
    <Page title={name} subtitle={description} back={{ href: "/new", label: t("titles.new") }}>
      {wasOpen ? (
        <FilingForm
          form={{ processId, definitionId }}
          fields={fields}
          tenant={tenant}
          entries={copied}
          opened={opened}
          earlierDraft={earlierDraft}
          note={copied && <Notice tone="blue">{t("filing.copied", { number: copied.number })}</Notice>}
          obstacle={obstacle}
          backHref="/new"
          send={({ comment: _, mentions: __, ...sending }) =>
            perform("submitStartForm", { ...sending, process: key, tenant, definitionId })
          }
          askRoute={(variables) => perform("routeAhead", { processId, variables, isUnfinished: true })}
        />
      ) : (
        obstacle
      )}
    </Page>
  );
}

/** Why the process takes no request just now. */
function useObstacle({ id, suspended, awaited, unbound, mayBind }: StartForm) {
  const t = useTranslations();
  if (suspended) return <Notice tone="amber">{t("catalogue.suspended")}</Notice>;
  if (awaited) return <Notice tone="amber">{t("refusals.fields-unsettled", { fields: awaited })}</Notice>;
  if (!unbound.length) return undefined;
  const bind = mayBind && (
    <Button component={Link} href={`/processes/${id}`} prefetch={false} size="xs" variant="default">
      {t("processes.bind")}
    </Button>
  );
  return (
    <Notice tone="amber" action={bind}>
      {t("processes.unbound", { names: unbound.join(", ") })}
    </Notice>
  );
}
