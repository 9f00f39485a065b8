import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { perform } from "@/app/_actions/perform.ts";
import { ErrorText } from "@/components/common/error-text.tsx";
import type { FailedDelivery } from "@/server/notifications/failures.ts";
import type { Page } from "@/server/platform/paging.ts";
import classes from "../common/common.module.css";
import { FailureNotice } from "../common/failure.tsx";
import { Card } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Tag } from "../common/tag.tsx";
import { Age, Time } from "../common/time.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

const refreshMs = 3000;

export function FailureList({ page }: { page: Page<FailedDelivery> }) {
  const t = useTranslations("webhooks");
  const router = useRouter();
  // An attempt changes no request, so live updates do not tell of it.
  useInterval(() => document.hidden || router.refresh(), refreshMs, { autoInvoke: true });
  return (
    <Card title={t("failures")}>
      {page.items.length ? (
        <ul className={classes.lines}>
          {page.items.map((failure) => (
            <FailureLine key={failure.id} failure={failure} />
          ))}
        </ul>
      ) : (
        <Text c="dimmed">{t("noFailures")}</Text>
      )}
      <Pager next={page.next} />
    </Card>
  );
}

function FailureLine({ failure }: { failure: FailedDelivery }) {
  const t = useTranslations();
  const action = useAction();
  const { id, channel, to, event, request, attempts, error, failedAt, nextAttemptAt } = failure;
  const retry = () =>
    action.run(
      () => perform("retryDelivery", id),
      () => confirmDone(t("common.retried")),
    );
  return (
    <li>
      <Stack gap={2}>
        <Group gap="2px 8px">
          <Text fw={500}>{channel === "fan-out" ? t("webhooks.fanOut") : to}</Text>
          {channel === "mail" && <Tag tone="grey">{t("webhooks.mail")}</Tag>}
          {event && <Tag tone="grey">{t(`webhooks.types.${event}`)}</Tag>}
          {!nextAttemptAt && <Tag tone="red">{t("webhooks.givenUp")}</Tag>}
        </Group>
        <ErrorText error={error} />
        <Group gap="0 14px" c="dimmed" fz={13}>
          {request && (
            <Anchor component={Link} href={`/requests/${request.id}`} prefetch={false} inherit>
              {request.title} #{request.number}
            </Anchor>
          )}
          <span>{t.rich("webhooks.attempts", { count: attempts, time: () => <Age at={failedAt} /> })}</span>
          {nextAttemptAt && <span>{t.rich("webhooks.next", { time: () => <Time at={nextAttemptAt} /> })}</span>}
        </Group>
        <FailureNotice failure={action.failure} />
      </Stack>
      <Button size="xs" variant="default" flex="none" onClick={retry}>
        {t("common.retry")}
      </Button>
    </li>
  );
}
