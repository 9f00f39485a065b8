"use client";

import { ActionIcon, Button, Group, Text, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconCalendar, IconChevronLeft, IconChevronRight, IconPlus, IconTrash } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { CalendarYear } from "@/server/directory/calendar.ts";
import common from "../common/common.module.css";
import { Empty } from "../common/empty.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Card, Page } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import { CalendarDialog } from "./calendar-dialog.tsx";
import { useDayText } from "./use-day-text.ts";

export function CalendarView({ calendar, choosesTenant }: { calendar: CalendarYear; choosesTenant: boolean }) {
  const t = useTranslations();
  const query = useQuery();
  const dayText = useDayText();
  const { run, failure } = useAction();
  const [isAdding, setAdding] = useState(false);
  const chooseTenant = useDebouncedCallback(
    (typed: string) => query.filter({ tenant: typed.replace(/[,:]/g, "").trim() }),
    300,
  );
  const { tenant, year, days, timeZone } = calendar;
  const turn = (to: number, Icon: typeof IconChevronLeft) => (
    <ActionIcon
      variant="default"
      aria-label={t("calendar.show", { year: String(to) })}
      disabled={to < 2000 || to > 2999}
      onClick={() => query.filter({ year: String(to) })}
    >
      <Icon size={16} />
    </ActionIcon>
  );
  const add = (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setAdding(true)}>
      {t("calendar.add")}
    </Button>
  );
  return (
    <Page title={t("titles.calendar")} subtitle={t("calendar.subtitle")} actions={add} narrow>
      <FailureNotice failure={failure} />
      <Card
        title={String(year)}
        aside={
          <Group gap={6}>
            {turn(year - 1, IconChevronLeft)}
            {turn(year + 1, IconChevronRight)}
          </Group>
        }
      >
        {!days.length && <Empty icon={<IconCalendar />} title={t("calendar.empty")} text={t("calendar.emptyText")} />}
        <ul className={common.lines}>
          {days.map(({ day, working, name }) => (
            <li key={day}>
              <Group gap="2px 12px">
                <Text miw={140} suppressHydrationWarning>
                  {dayText(day)}
                </Text>
                <Tag tone={working ? "amber" : "green"}>{t(working ? "calendar.working" : "calendar.holiday")}</Tag>
                <Text c="dimmed" style={{ overflowWrap: "anywhere" }}>
                  {name}
                </Text>
              </Group>
              <ActionIcon
                variant="default"
                aria-label={t("common.deleteNamed", { name: `${day} ${name}` })}
                onClick={() =>
                  run(
                    () => perform("clearCalendarDay", { day, tenant }),
                    () => confirmDone(t("common.deleted")),
                  )
                }
              >
                <IconTrash size={16} />
              </ActionIcon>
            </li>
          ))}
        </ul>
      </Card>
      <Text c="dimmed" size="xs">
        {t("days.zone", { zone: timeZone })}
      </Text>
      {choosesTenant && (
        <TextInput
          label={t("common.tenant")}
          description={t("common.tenantHelp")}
          maw={360}
          maxLength={100}
          defaultValue={tenant}
          onChange={(event) => chooseTenant(event.target.value)}
        />
      )}
      {isAdding && (
        <CalendarDialog
          tenant={tenant}
          onSaved={(saved) => query.filter({ year: saved })}
          onClose={() => setAdding(false)}
        />
      )}
    </Page>
  );
}
