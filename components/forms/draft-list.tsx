import { ActionIcon, Button, Text } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { DraftRow } from "@/server/requests/filing/drafts.ts";
import { Dialog } from "../common/dialog.tsx";
import { Card } from "../common/page.tsx";
import { Age } from "../common/time.tsx";
import { useAction } from "../common/use-action.ts";
import classes from "./forms.module.css";

/** Forms that were left pile up, and must not push the catalogue out of sight. */
const shownAtFirst = 3;

/** `startable` holds the ids of the processes that the viewer can start now. */
export function DraftList({ drafts, startable }: { drafts: DraftRow[]; startable: string[] }) {
  const t = useTranslations();
  const action = useAction();
  const [doomed, setDoomed] = useState<DraftRow>();
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? drafts : drafts.slice(0, shownAtFirst);
  const close = () => setDoomed(undefined);
  return (
    <Card
      title={t("forms.drafts")}
      aside={
        shown.length < drafts.length && (
          <Button variant="subtle" size="compact-sm" onClick={() => setShowsAll(true)}>
            {t("filing.allDrafts", { count: drafts.length })}
          </Button>
        )
      }
    >
      <ul className={classes.drafts}>
        {shown.map((draft) => {
          const { id, processId, title, summary, savedAt, revises, number } = draft;
          const path = revises ? `/requests/${revises}/resubmit` : `/new/${processId}`;
          const words = (note: string | undefined) => (
            <>
              <Text fw={600}>
                {title}
                {number && (
                  <Text component="span" c="dimmed" fz={13} fw={400} ml={8}>
                    {t(revises ? "filing.revises" : "filing.unsentChanges", { number })}
                  </Text>
                )}
              </Text>
              <Text c="dimmed" fz={13} lineClamp={2}>
                <Age at={savedAt} />
                {note && ` · ${note}`}
              </Text>
            </>
          );
          return (
            <li key={id}>
              {revises || startable.includes(processId) ? (
                <Link href={`${path}?draft=${id}`} prefetch={false}>
                  {words(summary)}
                </Link>
              ) : (
                <div>{words(t("forms.cannotResume"))}</div>
              )}
              <ActionIcon
                variant="subtle"
                color="gray"
                size="lg"
                aria-label={t("forms.deleteDraft", { title })}
                onClick={() => setDoomed(draft)}
              >
                <IconTrash size={16} />
              </ActionIcon>
            </li>
          );
        })}
      </ul>
      {doomed && (
        <Dialog
          title={t("forms.deleteDraft", { title: doomed.title })}
          confirm={t("common.delete")}
          dangerous
          action={action}
          onConfirm={() => action.run(() => perform("deleteDraft", doomed.id), close)}
          onClose={close}
        >
          <Text>{t("forms.deleteDraftText")}</Text>
        </Dialog>
      )}
    </Card>
  );
}
