"use client";

import { Button, Group, Text, Title } from "@mantine/core";
import { IconPrinter } from "@tabler/icons-react";
import { useTimeZone, useTranslations } from "next-intl";
import type { RequestRecord } from "@/server/reports/record.ts";
import { BackLink } from "../common/page.tsx";
import { useNameOf } from "../common/person.tsx";
import request from "../request/request.module.css";
import { RequestValues } from "../request/request-values.tsx";
import { RequestStatus } from "../request/status.tsx";
import { PastEntry } from "../request/timeline/past-entry.tsx";
import classes from "./record.module.css";
import { Files, Revisions, Rounds, Section, useExactTime, Votes } from "./record-sections.tsx";

/** These have sections of their own. */
const saidElsewhere = ["started", "decided", "verdict"];

export function RecordView({ record }: { record: RequestRecord }) {
  const t = useTranslations("record");
  const words = useTranslations();
  const timeOf = useExactTime();
  const zone = useTimeZone() ?? "";
  const nameOf = useNameOf();
  const { id, title, number, process, version, requester, startedAt, endedAt, reader, readAt } = record;
  const facts = {
    number: `#${number}`,
    process: `${process} · ${words("common.version", { version })}`,
    requester: requester ? nameOf(requester) : words("common.noRequester"),
    status: <RequestStatus request={record} />,
    started: timeOf(startedAt),
    ended: endedAt ? timeOf(endedAt) : "—",
  };
  const events = record.timeline.filter(({ kind }) => !saidElsewhere.includes(kind));
  return (
    <div className={classes.page}>
      <Group justify="space-between" className={classes.tools}>
        <BackLink href={`/requests/${id}`} label={t("back")} />
        <Button leftSection={<IconPrinter size={16} />} onClick={() => window.print()}>
          {t("print")}
        </Button>
      </Group>
      <article className={classes.record} aria-label={`${title} #${number}`}>
        <Title order={1}>{title}</Title>
        <dl className={classes.facts}>
          {(Object.keys(facts) as (keyof typeof facts)[]).map((name) => (
            <div key={name}>
              <dt>{t(name)}</dt>
              <dd suppressHydrationWarning>{facts[name]}</dd>
            </div>
          ))}
        </dl>
        <RequestValues {...record} Section={Section} />
        <Rounds record={record} />
        <Votes record={record} />
        <Revisions record={record} />
        <Files record={record} />
        {events.length > 0 && (
          <Section title={t("history")}>
            <ol className={request.timeline}>
              {events.map((entry) => (
                <PastEntry key={entry.sequence} entry={entry} />
              ))}
            </ol>
          </Section>
        )}
        <Text component="footer" c="dimmed" fz={12} suppressHydrationWarning>
          {t("footer", { reader, time: timeOf(readAt), zone })}
        </Text>
      </article>
    </div>
  );
}
