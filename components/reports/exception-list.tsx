import { Group, Text, Title } from "@mantine/core";
import { IconShieldCheck } from "@tabler/icons-react";
import { useFormatter, useTranslations } from "next-intl";
import type { Named } from "@/engine/base/named.ts";
import type { Page } from "@/server/platform/paging.ts";
import type { ControlException } from "@/server/reports/exceptions.ts";
import { Empty } from "../common/empty.tsx";
import { Card } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useNameOf } from "../common/person.tsx";
import { Table } from "../common/table.tsx";
import { Tag, type Tone } from "../common/tag.tsx";
import { full } from "../common/time.tsx";
import { useWords } from "../common/use-words.ts";
import { FilterSelect } from "../monitoring/filter-select.tsx";
import { RequestTitle } from "../monitoring/request-title.tsx";
import classes from "./reports.module.css";

const tones: Record<ControlException["kind"], Tone> = {
  automatic: "blue",
  override: "amber",
  removed: "amber",
  reassigned: "grey",
  corrected: "amber",
  "changed-after-approval": "red",
  cancelled: "grey",
  "requester-had-access": "red",
  arranged: "amber",
};

/** Its times are in the report's zone, so that each lies inside the period. */
export function ExceptionList({ page, timeZone }: { page: Page<ControlException>; timeZone: string }) {
  const t = useTranslations();
  const format = useFormatter();
  const words = useWords();
  const nameOf = useNameOf();
  const name = (person: Named | null, otherwise = t("exceptions.nobody")) => (person ? nameOf(person) : otherwise);
  const request = ({ request, at }: ControlException) => (
    <>
      <RequestTitle id={request.id} title={request.process} number={request.number} />
      <Text c="dimmed" fz={13} suppressHydrationWarning>
        {format.dateTime(at, { ...full, timeZone })}
      </Text>
    </>
  );
  const story = ({
    kind,
    step,
    actor,
    holder,
    to,
    decision,
    rule,
    fields,
    comment,
    access,
    subject,
  }: ControlException) => (
    <>
      <Group gap="2px 8px">
        <Tag tone={tones[kind]}>{t(`exceptions.kinds.${kind}`)}</Tag>
        {t(`exceptions.sentences.${kind}`, {
          step: step ?? "",
          actor: name(actor, t("timeline.system")),
          holder: name(holder),
          to: name(to),
          decision: decision ? t(`states.${decision}`) : "",
          rule: rule ? t(`exceptions.rules.${rule}`) : "",
          access: access ? t(`exceptions.accesses.${access}`) : "",
          subject: subject ?? "",
          fields: words.list(fields),
        })}
      </Group>
      <Text c="dimmed" fz={13} lineClamp={3}>
        {comment}
      </Text>
    </>
  );
  const kinds = Object.keys(tones) as ControlException["kind"][];
  return (
    <section className={classes.exceptions} aria-label={t("exceptions.title")}>
      <Group justify="space-between" gap="xs">
        <Title order={2}>{t("exceptions.title")}</Title>
        <FilterSelect
          name="kind"
          label={t("exceptions.kind")}
          any={t("exceptions.anyKind")}
          options={kinds.map((value) => ({ value, label: t(`exceptions.kinds.${value}`) }))}
        />
      </Group>
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ request, kind, sequence }) => `${request.id} ${kind} ${sequence}`}
          columns={[
            { title: t("titles.request"), cell: request },
            { title: t("exceptions.kind"), cell: story },
          ]}
        />
      ) : (
        <Card>
          <Empty icon={<IconShieldCheck />} title={t("exceptions.empty")} text={t("exceptions.emptyText")} />
        </Card>
      )}
      <Pager next={page.next} scroll={false} />
    </section>
  );
}
