import { Button, Group } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { Field } from "@/engine/forms/field.ts";
import { labelFor } from "@/engine/forms/label.ts";
import type { ShownField } from "@/engine/forms/shown.ts";
import type { DraftRow } from "@/server/requests/filing/drafts.ts";
import type { Filed } from "@/server/requests/filing/submissions.ts";
import { Notice } from "../common/notice.tsx";
import { Age } from "../common/time.tsx";
import { useWords } from "../common/use-words.ts";
import { useValueText } from "../request/values.tsx";
import classes from "./filing.module.css";

const mostListed = 20;

export const ownRequestPath = (id: string) => `/inbox?tab=mine&request=${id}`;

export function EarlierDraft({ draft, onResume }: { draft: DraftRow; onResume(id: string): void }) {
  const t = useTranslations("filing");
  const resume = (
    <Button size="xs" variant="default" onClick={() => onResume(draft.id)}>
      {t("resume")}
    </Button>
  );
  return (
    <Notice tone="blue" action={resume}>
      {t.rich("earlierDraft", { age: () => <Age at={draft.savedAt} /> })}
      {draft.summary && <div>{draft.summary}</div>}
    </Notice>
  );
}

/** With their values, so that they can be typed in elsewhere. */
export function LeftBehind({ left }: { left: ShownField[] }) {
  const t = useTranslations();
  const textOf = useValueText();
  const lines = [...new Set(left.map(({ label, value }) => t("filing.leftValue", { label, value: textOf(value) })))];
  return (
    <Notice tone="amber">
      {t("filing.left")}
      <ul className={classes.left}>
        {lines.slice(0, mostListed).map((line) => (
          <li key={line}>{line}</li>
        ))}
        {lines.length > mostListed && <li>{t("common.andMore", { count: lines.length - mostListed })}</li>}
      </ul>
    </Notice>
  );
}

interface FiledProps {
  filed: Filed;
  fields: Field[];
  onSubmitAsNew?(): void;
}

/** The form was sent from another tab, or by a call whose answer was lost. */
export function FiledNotice({ filed: { id, number, differing }, fields, onSubmitAsNew }: FiledProps) {
  const t = useTranslations("filing");
  const { list } = useWords();
  const labels = differing.map((name) => fields.find((field) => field.name === name)?.label ?? labelFor(name));
  return (
    <Notice tone="amber">
      <div role="alert">
        {labels.length ? t("filedOtherwise", { number, fields: list(labels) }) : t("filed", { number })}
      </div>
      <Group gap="xs" mt={8}>
        <Button component={Link} href={ownRequestPath(id)} prefetch={false} size="xs" variant="default">
          {t("openFiled", { number })}
        </Button>
        {labels.length > 0 && onSubmitAsNew && (
          <Button size="xs" variant="default" onClick={onSubmitAsNew}>
            {t("submitAsNew")}
          </Button>
        )}
      </Group>
    </Notice>
  );
}
