"use client";

import { ActionIcon, Button, Group, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconCalendar, IconChevronLeft, IconChevronRight, IconPencil, IconPlus, IconTrash } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { CalendarChange, CalendarEntry, CalendarYear } from "@/server/directory/calendar.ts";
import common from "../common/common.module.css";
import { Empty } from "../common/empty.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import { useHasTenants } from "../forms/tenant-input.tsx";
import { useValueText } from "../request/values.tsx";
import classes from "./calendar.module.css";
import { CalendarDialog } from "./calendar-dialog.tsx";
import { CalendarMonth } from "./calendar-month.tsx";
import { useDayText } from "./use-day-text.ts";

interface Done {
  change: CalendarChange;
  sentence: string;
}

export function CalendarView({ calendar, choosesTenant }: { calendar: CalendarYear; choosesTenant: boolean }) {
  const t = useTranslations();
  const query = useQuery();
  const hasTenants = useHasTenants();
  const { run, failure, isBusy } = useAction();
  const { tenant, year, today, entries, timeZone } = calendar;
  const [editing, setEditing] = useState<{ day?: string; entry?: CalendarEntry }>();
  const [turned, setTurned] = useState(today);
  // All that was done on this page, so that several deletions can be undone one after another.
  const [done, setDone] = useState<Done[]>([]);
  const last = done.at(-1);
  const month = `${year}${turned.slice(4, 7)}-01`;
  const show = (day: string) => {
    setTurned(day);
    if (!day.startsWith(String(year))) query.filter({ year: day.slice(0, 4) });
  };
  const chooseTenant = useDebouncedCallback(
    (typed: string) => query.filter({ tenant: typed.replace(/[,:]/g, "").trim() }),
    300,
  );

  const note = (change: CalendarChange, what: "deleted" | "saved", name: string) => {
    setEditing(undefined);
    setDone([...done, { change, sentence: t(`calendar.${what}`, { name }) }]);
  };
  const remove = ({ from, until, name, working }: CalendarEntry) =>
    run(
      () => perform("clearCalendarDays", { day: from, until, tenant, seen: { name, working } }),
      (change) => note(change, "deleted", name),
    );
  const undo = ({ change }: Done) =>
    run(
      () => perform("undoCalendarChange", change),
      () => {
        setDone(done.slice(0, -1));
        confirmDone(t("calendar.undone"));
      },
    );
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
    <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing({})}>
      {t("calendar.add")}
    </Button>
  );
  const ofYear = entries.filter(({ from, until }) => from <= `${year}-12-31` && until >= `${year}-01-01`);
  return (
    <Page title={t("titles.calendar")} subtitle={t("calendar.subtitle")} actions={add}>
      <FailureNotice failure={failure} />
      {last && (
        <div role="status" key={done.length}>
          <Notice
            tone="blue"
            action={
              // The button that deleted the entry has gone with it, so the focus would be lost.
              <Button
                autoFocus={!last.change.after.length}
                size="xs"
                variant="default"
                loading={isBusy}
                onClick={() => undo(last)}
              >
                {t("calendar.undo")}
              </Button>
            }
          >
            {last.sentence}
          </Notice>
        </div>
      )}
      <div className={classes.columns}>
        <Card>
          <CalendarMonth
            {...{ month, today, entries }}
            onTurn={show}
            onPick={(day, entry) => setEditing({ day, entry })}
          />
          <Text c="dimmed" size="xs" mt="xs">
            {t("days.zone", { zone: timeZone })}
          </Text>
        </Card>
        <Card
          title={String(year)}
          aside={
            <Group gap={6}>
              {turn(year - 1, IconChevronLeft)}
              {turn(year + 1, IconChevronRight)}
            </Group>
          }
        >
          {!ofYear.length && (
            <Empty icon={<IconCalendar />} title={t("calendar.empty")} text={t("calendar.emptyText")} />
          )}
          <ul className={common.lines}>
            {ofYear.map((entry) => (
              <EntryLine
                key={entry.from}
                entry={entry}
                onShow={() => show(entry.from < `${year}` ? entry.until : entry.from)}
                onEdit={() => setEditing({ entry })}
                onDelete={() => remove(entry)}
              />
            ))}
          </ul>
        </Card>
      </div>
      {choosesTenant && (hasTenants || tenant) && (
        <TextInput
          label={t("common.tenant")}
          description={t("common.tenantHelp")}
          maw={360}
          maxLength={100}
          defaultValue={tenant}
          onChange={(event) => chooseTenant(event.target.value)}
        />
      )}
      {editing && (
        <CalendarDialog
          {...{ ...editing, tenant, entries }}
          onSaved={(change, { from, name }) => {
            note(change, "saved", name);
            show(from);
          }}
          onDelete={(entry) => {
            setEditing(undefined);
            remove(entry);
          }}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Page>
  );
}

interface LineProps {
  entry: CalendarEntry;
  onShow(): void;
  onEdit(): void;
  onDelete(): void;
}

function EntryLine({ entry: { from, until, days, name, working }, onShow, onEdit, onDelete }: LineProps) {
  const t = useTranslations();
  const dayText = useDayText();
  const textOf = useValueText();
  const when =
    days > 1 ? textOf({ kind: "date-range", start: new Date(from), end: new Date(until), days }) : dayText(from);
  return (
    <li>
      <UnstyledButton className={classes.entry} onClick={onShow}>
        <Group gap="2px 8px" component="span">
          <Text span fw={500}>
            {name}
          </Text>
          <Tag tone={working ? "amber" : "green"}>{t(working ? "calendar.working" : "calendar.holiday")}</Tag>
        </Group>
        <Text span c="dimmed" fz={13} suppressHydrationWarning>
          {when}
        </Text>
      </UnstyledButton>
      <Group gap={6} wrap="nowrap">
        <ActionIcon variant="default" aria-label={t("calendar.editNamed", { name })} onClick={onEdit}>
          <IconPencil size={16} />
        </ActionIcon>
        <ActionIcon variant="default" aria-label={t("common.deleteNamed", { name })} onClick={onDelete}>
          <IconTrash size={16} />
        </ActionIcon>
      </Group>
    </li>
  );
}
