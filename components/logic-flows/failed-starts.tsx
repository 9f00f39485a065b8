import { Button, Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { LogicFlowOverview } from "@/server/logic-flows/overview.ts";
import { Dialog } from "../common/dialog.tsx";
import { ErrorText } from "../common/error-text.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Time } from "../common/time.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

export function FailedStarts({ flow: { id: processId, failedStarts } }: { flow: LogicFlowOverview }) {
  const t = useTranslations("flows.failed");
  const common = useTranslations("common");
  const action = useAction();
  const [discarding, setDiscarding] = useState<string>();
  const { count, newest } = failedStarts;
  if (!count) return null;
  const retry = (jobId: string) =>
    action.run(
      () => perform("settleFailedStart", { processId, jobId, action: "retry" }),
      () => confirmDone(common("retried")),
    );
  const discard = (jobId: string) =>
    action.run(
      () => perform("settleFailedStart", { processId, jobId, action: "discard" }),
      () => setDiscarding(undefined),
    );
  return (
    <Stack gap={6}>
      {newest.map(({ id, orderedAt, nextAttemptAt, error }) => (
        <Notice
          key={id}
          tone={nextAttemptAt ? "amber" : "red"}
          action={
            <Group gap="xs">
              <Button size="xs" variant="default" onClick={() => retry(id)}>
                {common("retry")}
              </Button>
              <Button size="xs" variant="default" onClick={() => setDiscarding(id)}>
                {t("discard")}
              </Button>
            </Group>
          }
        >
          {t.rich(nextAttemptAt ? "retrying" : "stopped", { time: () => <Time at={orderedAt} /> })}
          <ErrorText error={error} />
        </Notice>
      ))}
      {count > newest.length && <Text c="dimmed">{common("andMore", { count: count - newest.length })}</Text>}
      {discarding ? (
        <Dialog
          title={t("discardTitle")}
          confirm={t("discard")}
          dangerous
          action={action}
          onConfirm={() => discard(discarding)}
          onClose={() => setDiscarding(undefined)}
        >
          {t("discardNote")}
        </Dialog>
      ) : (
        <FailureNotice failure={action.failure} />
      )}
    </Stack>
  );
}
