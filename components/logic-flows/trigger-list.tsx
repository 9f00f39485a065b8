import { Button, Group, Stack, Text } from "@mantine/core";
import { IconBolt, IconClock } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { LogicFlowOverview } from "@/server/logic-flows/overview.ts";
import common from "../common/common.module.css";
import { Dialog } from "../common/dialog.tsx";
import { Card } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Time } from "../common/time.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import classes from "./flows.module.css";
import { useScheduleText } from "./schedule-input.tsx";
import { TriggerDialog } from "./trigger-dialog.tsx";

type Trigger = LogicFlowOverview["triggers"]["items"][number];

const icons = { schedule: IconClock, event: IconBolt };

export function TriggerList({ flow }: { flow: LogicFlowOverview }) {
  const t = useTranslations("flows.triggers");
  const [adding, setAdding] = useState<Trigger["kind"]>();
  const { items, next } = flow.triggers;
  const add = (kind: Trigger["kind"]) => {
    const Icon = icons[kind];
    return (
      <Button size="xs" variant="default" leftSection={<Icon size={14} />} onClick={() => setAdding(kind)}>
        {t(`add.${kind}`)}
      </Button>
    );
  };
  return (
    <Card title={t("title")}>
      {items.length ? (
        <ul className={common.lines}>
          {items.map((trigger) => (
            <TriggerLine key={trigger.id} trigger={trigger} />
          ))}
        </ul>
      ) : (
        <Text c="dimmed">{t("none")}</Text>
      )}
      <Pager next={next} name="triggersAfter" />
      {flow.isStartable && (
        <Group gap="xs" mt="sm">
          {add("schedule")}
          {add("event")}
        </Group>
      )}
      {adding && <TriggerDialog flow={flow} kind={adding} onClose={() => setAdding(undefined)} />}
    </Card>
  );
}

function TriggerLine({ trigger: { id, kind, on, nextAt, variables } }: { trigger: Trigger }) {
  const t = useTranslations("flows.triggers");
  const scheduleText = useScheduleText();
  const action = useAction();
  const [isRemoving, setRemoving] = useState(false);
  const title = kind === "event" ? t("onEvent", { name: on }) : scheduleText(on);
  const remove = () =>
    action.run(
      () => perform("removeTrigger", { id }),
      () => confirmDone(t("removed")),
    );
  return (
    <li>
      <Stack gap={2} miw={0}>
        <Text fw={500} suppressHydrationWarning>
          {title}
        </Text>
        {nextAt && (
          <Text c="dimmed" fz={13}>
            {t.rich("next", { time: () => <Time at={nextAt} /> })}
          </Text>
        )}
        {variables !== "{}" && (
          <Text c="dimmed" className={classes.code} fz={12} lineClamp={2}>
            {variables}
          </Text>
        )}
      </Stack>
      <Button
        size="xs"
        variant="default"
        flex="none"
        aria-label={t("removeOne", { title })}
        onClick={() => setRemoving(true)}
      >
        {t("remove")}
      </Button>
      {isRemoving && (
        <Dialog
          title={t("removeOne", { title })}
          confirm={t("remove")}
          dangerous
          action={action}
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          {t("removeNote")}
        </Dialog>
      )}
    </li>
  );
}
