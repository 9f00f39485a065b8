import { Anchor, Group, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { Attempt, WebhookCall } from "@/server/notifications/call-log.ts";
import type { WebhookView } from "@/server/notifications/webhooks.ts";
import type { Page } from "@/server/platform/paging.ts";
import classes from "../common/common.module.css";
import { Card } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Tag, type Tone } from "../common/tag.tsx";
import { Time } from "../common/time.tsx";
import { useEngineText } from "../common/use-engine-text.ts";
import { useQuery } from "../common/use-query.ts";
import { FilterSelect } from "../monitoring/filter-select.tsx";

const tones = { waiting: "grey", delivered: "green", retrying: "amber", failed: "red" } satisfies Record<
  WebhookCall["state"],
  Tone
>;

/** Like "HTTP 204 in 35 ms". */
export function useAnswerText(): (attempt: Attempt) => string {
  const t = useTranslations("webhooks.log");
  const engineText = useEngineText();
  return ({ answer: english, durationMs }) => {
    const { text, isWhole } = engineText(english);
    const answer = isWhole ? text : english;
    return durationMs === null ? answer : t("answer", { answer, ms: durationMs });
  };
}

export function CallLog({ page, webhooks }: { page: Page<WebhookCall>; webhooks: WebhookView[] }) {
  const t = useTranslations("webhooks.log");
  const query = useQuery();
  // An address's path can hold a key, so an endpoint goes by its host, and by its place where several share one.
  const hosts = webhooks.map(({ url }) => new URL(url).host);
  const endpoints = webhooks.map(({ id }, index) => {
    const host = hosts[index] ?? "";
    const isShared = hosts.indexOf(host) !== hosts.lastIndexOf(host);
    return { value: id, label: isShared ? t("numbered", { host, number: index + 1 }) : host };
  });
  const states = (["delivered", "retrying", "failed"] as const).map((value) => ({
    value,
    label: t(`states.${value}`),
  }));
  return (
    <Card title={t("title")}>
      <Group gap="xs" mb="sm">
        {endpoints.length > 1 && (
          <FilterSelect
            name="webhook"
            label={t("endpoint")}
            any={t("anyEndpoint")}
            options={endpoints}
            clears={["calls"]}
          />
        )}
        <FilterSelect name="state" label={t("state")} any={t("anyState")} options={states} clears={["calls"]} />
      </Group>
      {page.items.length ? (
        <ul className={classes.lines}>
          {page.items.map((call) => (
            <CallLine
              key={call.id}
              call={call}
              endpoint={endpoints.find(({ value }) => value === call.webhookId)?.label}
            />
          ))}
        </ul>
      ) : (
        <Text c="dimmed">{t(query.get("state") || query.get("webhook") ? "noMatch" : "empty")}</Text>
      )}
      <Pager next={page.next} name="calls" scroll={false} />
    </Card>
  );
}

function CallLine({ call, endpoint }: { call: WebhookCall; endpoint: string | undefined }) {
  const t = useTranslations("webhooks");
  const answerText = useAnswerText();
  const { event, request, state, createdAt, attempts, nextAttemptAt } = call;
  const last = attempts.at(-1);
  const described = (attempt: Attempt) => (
    <>
      <Time at={attempt.at} /> · {answerText(attempt)}
      {attempt.retriedBy && ` · ${t("log.retriedBy", { name: attempt.retriedBy.name })}`}
    </>
  );
  return (
    <li>
      <div>
        <Group gap="2px 8px">
          <Tag tone={tones[state]}>{t(`log.states.${state}`)}</Tag>
          <Text fw={500}>{t(`types.${event}`)}</Text>
          {request && (
            <Anchor component={Link} href={`/requests/${request.id}`} prefetch={false}>
              {request.title} #{request.number}
            </Anchor>
          )}
          <Text c="dimmed">{endpoint}</Text>
        </Group>
        <Group gap="0 14px" c="dimmed" fz={13} mt={2}>
          <span>{last ? described(last) : <Time at={createdAt} />}</span>
          {state === "retrying" && nextAttemptAt && (
            <span>{t.rich("next", { time: () => <Time at={nextAttemptAt} /> })}</span>
          )}
        </Group>
        {attempts.length > 1 && (
          <Text component="details" c="dimmed" fz={13}>
            <summary style={{ cursor: "pointer" }}>{t("log.earlier", { count: attempts.length - 1 })}</summary>
            {attempts.slice(0, -1).map((attempt, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: attempts are only ever added at the end
              <div key={index}>{described(attempt)}</div>
            ))}
          </Text>
        )}
      </div>
    </li>
  );
}
