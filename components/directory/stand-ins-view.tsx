"use client";

import { Button, Group, SegmentedControl, Text } from "@mantine/core";
import { IconBeach, IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { StandInList, StandInView } from "@/server/absences/stand-ins.ts";
import type { Viewer } from "@/server/platform/access.ts";
import common from "../common/common.module.css";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useNameOf } from "../common/person.tsx";
import { Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import classes from "./directory.module.css";
import { StandInDialog } from "./stand-in-dialog.tsx";
import { useDayText } from "./use-day-text.ts";

export function StandInsView({ viewer, list }: { viewer: Viewer; list: StandInList }) {
  const t = useTranslations("standIns");
  const title = useTranslations("titles")("stand-ins");
  const zone = useTranslations("days")("zone", { zone: list.timeZone });
  const query = useQuery();
  const nameOf = useNameOf();
  const dayText = useDayText();
  const [isAdding, setAdding] = useState(false);
  const [ending, setEnding] = useState<StandInView>();
  const isAdmin = viewer.roles.includes("admin");
  const names = ({ person, standIn }: StandInView) => ({ person: nameOf(person), standIn: nameOf(standIn) });
  const add = (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setAdding(true)}>
      {t("add")}
    </Button>
  );
  return (
    <Page title={title} subtitle={t("subtitle")} actions={add} narrow>
      {isAdmin && (
        <Group gap="4px 12px">
          <SegmentedControl
            aria-label={t("whose")}
            data={(["own", "everyone"] as const).map((value) => ({ value, label: t(value) }))}
            value={query.get("scope") ?? "own"}
            onChange={(scope) => query.filter({ scope })}
          />
          <Text c="dimmed" fz={13}>
            {t("forOthers")}
          </Text>
        </Group>
      )}
      <Card>
        {!list.items.length && <Empty icon={<IconBeach />} title={t("empty")} text={t("emptyText")} />}
        <ul className={`${common.lines} ${classes.rows}`}>
          {list.items.map((item) => (
            <li key={item.id}>
              <div>
                <Group gap="2px 8px">
                  <Text fw={500}>{t("line", names(item))}</Text>
                  {item.isCurrent && <Tag tone="green">{t("current")}</Tag>}
                </Group>
                <Text c="dimmed" fz={13} suppressHydrationWarning>
                  {dayText(item.from)} – {dayText(item.until)}
                </Text>
              </div>
              {(isAdmin || item.person.id === viewer.id) && (
                <Button variant="default" size="xs" flex="none" onClick={() => setEnding(item)}>
                  {t("end")}
                </Button>
              )}
            </li>
          ))}
        </ul>
      </Card>
      <Pager next={list.next} />
      <Text c="dimmed" size="xs">
        {zone}
      </Text>
      {isAdding && <StandInDialog person={viewer} today={list.today} onClose={() => setAdding(false)} />}
      {ending && (
        <ConfirmDialog
          title={t("line", names(ending))}
          confirm={t("end")}
          done={t("ended")}
          run={() => perform("endStandIn", ending.id)}
          onClose={() => setEnding(undefined)}
        >
          {t("endNote", names(ending))}
        </ConfirmDialog>
      )}
    </Page>
  );
}
