import { Button, Menu, NativeSelect, Text } from "@mantine/core";
import { IconCheck, IconDots, IconPencil, IconX } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useRef, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { FailureNotice } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { DecisionDialog, decisionsOf } from "./decision-dialog.tsx";
import type { Intent } from "./intent.ts";
import classes from "./request.module.css";
import { useTaskName } from "./status.tsx";
import { useCommands } from "./use-commands.tsx";

export function ActionBar({ request, onIntent }: { request: RequestDetail; onIntent(intent: Intent): void }) {
  const t = useTranslations("actions");
  const nameOf = useTaskName();
  const { run, isBusy, failure } = useAction();
  const [chosen, choose] = useState<string>();
  const moreButton = useRef<HTMLButtonElement>(null);
  const mine = request.openTasks.filter(({ may }) => may.decide);
  const task = mine.find(({ id }) => id === chosen) ?? mine[0];
  const { shown, more } = useCommands(request, task);
  const fileAgain = useTranslations("filing")("fileAgain");
  const again = request.refilesIn && `/new/${request.refilesIn}?from=${request.id}`;
  // Once a request has ended, filing it again is what its requester comes back for.
  const isAgainShown = request.status !== "running" && !request.isReturned;
  if (!task && !shown.length && !again && !failure) return null;

  const hold = (taskId: string, action: "claim" | "release") =>
    run(
      () => perform("holdTask", { taskId, action }),
      () => confirmDone(t(`done.${action}`)),
    );
  const labelOf = (each: OpenTask) =>
    each.may.standIn ? t("taskFor", { step: nameOf(each), person: each.assignee?.name ?? "" }) : nameOf(each);
  // A dialog gives the focus back to what opened it, and a menu's item is gone by then.
  const fromMenu = (intent: Intent) => {
    moreButton.current?.focus();
    onIntent(intent);
  };
  return (
    <div className={classes.bar}>
      <div className={classes.barContent}>
        {failure && (
          <div style={{ width: "100%" }}>
            <FailureNotice failure={failure} />
          </div>
        )}
        {task?.kind === "resubmit" && (
          <Button
            component={Link}
            href={`/requests/${request.id}/resubmit`}
            prefetch={false}
            className={classes.decision}
            leftSection={<IconPencil size={16} />}
          >
            {t("resubmit")}
          </Button>
        )}
        {task &&
          task.kind !== "resubmit" &&
          decisionsOf(task).map((action) => (
            <Button
              key={action}
              className={classes.decision}
              onClick={() => onIntent((acting) => <DecisionDialog {...acting} task={task} action={action} />)}
              {...(action === "reject"
                ? { variant: "outline", color: "red", leftSection: <IconX size={16} /> }
                : { leftSection: <IconCheck size={16} /> })}
            >
              {t(action)}
            </Button>
          ))}
        {again && isAgainShown && (
          <Button component={Link} href={again} prefetch={false} variant="default">
            {fileAgain}
          </Button>
        )}
        {shown.map(({ label, intent, emphasis }) => (
          <Button key={label} variant={emphasis === "primary" ? "filled" : "default"} onClick={() => onIntent(intent)}>
            {label}
          </Button>
        ))}
        {task?.may.claim && (
          <Button variant="default" loading={isBusy} onClick={() => hold(task.id, "claim")}>
            {t("claim")}
          </Button>
        )}
        {(more.length > 0 || task?.may.release || (again && !isAgainShown)) && (
          <Menu position="top-start" shadow="md">
            <Menu.Target>
              <Button ref={moreButton} variant="default" leftSection={<IconDots size={16} />}>
                {t("more")}
              </Button>
            </Menu.Target>
            <Menu.Dropdown miw={160}>
              {task?.may.release && <Menu.Item onClick={() => hold(task.id, "release")}>{t("release")}</Menu.Item>}
              {again && !isAgainShown && (
                <Menu.Item component={Link} href={again} prefetch={false}>
                  {fileAgain}
                </Menu.Item>
              )}
              {more.map(({ label, intent, emphasis, unavailable }) => (
                <Menu.Item
                  key={label}
                  disabled={Boolean(unavailable)}
                  c={emphasis === "dangerous" ? "var(--red)" : undefined}
                  onClick={() => fromMenu(intent)}
                >
                  {label}
                  {unavailable && <Text fz={12}>{unavailable}</Text>}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        )}
        {mine.length > 1 ? (
          <NativeSelect
            className={classes.barStep}
            aria-label={t("whichTask")}
            value={task?.id}
            onChange={(event) => choose(event.target.value)}
            data={mine.map((each) => ({ value: each.id, label: labelOf(each) }))}
          />
        ) : (
          task && (
            <Text className={classes.barStep} c="dimmed" fz={13} visibleFrom={task.may.standIn ? undefined : "sm"}>
              {t("yourTask", { step: labelOf(task) })}
            </Text>
          )
        )}
      </div>
    </div>
  );
}
