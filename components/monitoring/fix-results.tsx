import { Group, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { FieldProblem } from "@/engine/forms/field.ts";
import type { Messages } from "@/messages/index.ts";
import type { Fix } from "@/server/monitoring/interventions.ts";
import type { BulkResult } from "@/server/requests/commands/bulk.ts";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Tag } from "../common/tag.tsx";
import inbox from "../inbox/inbox.module.css";

interface ResultsProps {
  fix: Fix;
  labels: Map<string, string>;
  results: BulkResult[];
  onClose(): void;
}

export function FixResults({ fix, labels, results, onClose }: ResultsProps) {
  const t = useTranslations();
  const skipped = results.filter((each) => each.skipped);
  const done = results.filter((each) => !each.skipped);
  const title = t("fixes.results", { done: done.length, skipped: skipped.length });
  return (
    <Dialog title={title} confirm={t("bulk.end")} onConfirm={onClose} onClose={onClose}>
      <ul className={inbox.results}>
        {[...skipped, ...done].map(({ id, skipped }) => (
          <li key={id}>
            <Group justify="space-between" gap="xs" wrap="nowrap" mb={skipped ? 4 : 0}>
              <Text>{labels.get(id)}</Text>
              <Tag tone={skipped ? "amber" : "green"}>{skipped ? t("bulk.skipped") : t(`fixes.done.${fix}`)}</Tag>
            </Group>
            <Reason refusal={skipped} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

/** No form is in sight here to mark a field in. */
function Reason({ refusal }: { refusal: BulkResult["skipped"] }) {
  const t = useTranslations();
  const [first] = refusal?.code === "invalid-form" ? (refusal.details.problems as FieldProblem[]) : [];
  if (!first) return <FailureNotice failure={refusal} />;
  const { problem, limit } = first;
  return (
    <Notice tone="red">
      {problem === "unknown"
        ? t("fixes.noSuchField")
        : t(`fieldProblems.${problem as keyof Messages["fieldProblems"]}`, { limit })}
    </Notice>
  );
}
