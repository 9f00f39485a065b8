import { Anchor, Group, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { BulkResult } from "@/server/requests/commands/bulk.ts";
import type { InboxRow } from "@/server/requests/lists/inbox.ts";
import { CommentInput } from "../common/comment-input.tsx";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Tag } from "../common/tag.tsx";
import { useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import classes from "./inbox.module.css";

interface BulkProps {
  rows: InboxRow[];
  onClose(): void;
  /** The results have been read. */
  onEnd(): void;
}

export function BulkDialog({ rows, onClose, onEnd }: BulkProps) {
  const t = useTranslations("bulk");
  const action = useAction();
  const [comment, setComment] = useState("");
  const [results, setResults] = useState<BulkResult[]>();
  if (results) return <Results rows={rows} results={results} onEnd={onEnd} />;

  const tasks = rows.flatMap(({ task }) => (task ? { id: task.id, revision: task.revision } : []));
  return (
    <Dialog
      title={t("title", { count: rows.length })}
      confirm={t("approve", { count: rows.length })}
      action={action}
      onConfirm={() => action.run(() => perform("approveMany", { tasks, comment }), setResults)}
      // Closing it midway would lose the results.
      onClose={() => action.isBusy || onClose()}
    >
      <Text c="dimmed">{t("note")}</Text>
      <CommentInput value={comment} onChange={setComment} isReason={false} focused />
    </Dialog>
  );
}

function Results({ rows, results, onEnd }: Omit<BulkProps, "onClose"> & { results: BulkResult[] }) {
  const t = useTranslations();
  const query = useQuery();
  const skipped = results.filter((each) => each.skipped);
  const approved = results.filter((each) => !each.skipped);
  const title = t("bulk.results", { approved: approved.length, skipped: skipped.length });
  return (
    <Dialog title={title} confirm={t("bulk.end")} onConfirm={onEnd} onClose={onEnd}>
      <ul className={classes.results}>
        {[...skipped, ...approved].map((result) => {
          const request = rows.find(({ task }) => task?.id === result.id)?.request;
          return (
            <li key={result.id}>
              <Group justify="space-between" gap="xs" wrap="nowrap">
                <Anchor
                  component={Link}
                  prefetch={false}
                  href={query.href({ request: request?.id })}
                  onClick={onEnd}
                  truncate
                >
                  {request?.title} #{request?.number} · {request?.requester?.name}
                </Anchor>
                <Tag tone={result.skipped ? "amber" : "green"}>
                  {t(result.skipped ? "bulk.skipped" : "bulk.approved")}
                </Tag>
              </Group>
              <Reason result={result} />
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}

const usualReasons = ["invalid-form", "not-your-task", "not-a-deputy"] as const;

function Reason({ result }: { result: BulkResult }) {
  const t = useTranslations("bulk.reasons");
  const reason = result.reason ?? usualReasons.find((code) => code === result.skipped?.code);
  if (!reason) return <FailureNotice failure={result.skipped} />;
  return (
    <Text c="dimmed" fz={13}>
      {t(reason)} {result.asksAgain && t("asksAgain")}
    </Text>
  );
}
