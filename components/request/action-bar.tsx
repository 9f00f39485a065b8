import { Button, Menu, NativeSelect, Text } from "@mantine/core";
import { IconCheck, IconDots, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { holdTask } from "@/app/_actions/requests.ts";
import type { RequestDetail } from "@/server/requests/detail.ts";
import { FailureNotice } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { actionsOf, type Intent } from "./intent.ts";
import classes from "./request.module.css";

export function ActionBar({ request, onIntent }: { request: RequestDetail; onIntent(intent: Intent): void }) {
  const t = useTranslations("actions");
  const { run, isBusy, failure } = useAction();
  const [chosen, choose] = useState<string>();
  const mine = request.openTasks.filter(({ may }) => may.decide);
  const task = mine.find(({ id }) => id === chosen) ?? mine[0];
  if (!task && !request.mayManage && !failure) return null;

  const toggle = request.suspended ? "resume" : "suspend";
  const hold = (taskId: string, action: "claim" | "release") =>
    run(
      () => holdTask({ taskId, action }),
      () => confirmDone(t(`done.${action}`)),
    );
  return (
    <div className={classes.bar}>
      <div className={classes.barContent}>
        {failure && (
          <div style={{ width: "100%" }}>
            <FailureNotice failure={failure} />
          </div>
        )}
        {task &&
          actionsOf(task).map((action) => (
            <Button
              key={action}
              className={classes.decision}
              onClick={() => onIntent({ kind: "decide", task, action, override: false })}
              {...(action === "reject"
                ? { variant: "outline", color: "red", leftSection: <IconX size={16} /> }
                : { leftSection: <IconCheck size={16} /> })}
            >
              {t(action)}
            </Button>
          ))}
        {task?.may.claim && (
          <Button variant="default" loading={isBusy} onClick={() => hold(task.id, "claim")}>
            {t("claim")}
          </Button>
        )}
        {!task && request.mayManage && (
          <>
            <Button
              variant={request.suspended ? "filled" : "default"}
              ml="auto"
              onClick={() => onIntent({ kind: toggle })}
            >
              {t(toggle)}
            </Button>
            <Button variant="default" onClick={() => onIntent({ kind: "cancel" })}>
              {t("cancel")}
            </Button>
          </>
        )}
        {task && (task.may.release || request.mayManage) && (
          <Menu position="top-start">
            <Menu.Target>
              <Button variant="default" leftSection={<IconDots size={16} />}>
                {t("more")}
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              {task.may.release && <Menu.Item onClick={() => hold(task.id, "release")}>{t("release")}</Menu.Item>}
              {request.mayManage && <Menu.Item onClick={() => onIntent({ kind: toggle })}>{t(toggle)}</Menu.Item>}
              {request.mayManage && (
                <Menu.Item c="var(--red)" onClick={() => onIntent({ kind: "cancel" })}>
                  {t("cancel")}
                </Menu.Item>
              )}
            </Menu.Dropdown>
          </Menu>
        )}
        {mine.length > 1 ? (
          <NativeSelect
            className={classes.barStep}
            aria-label={t("whichTask")}
            value={task?.id}
            onChange={(event) => choose(event.target.value)}
            data={mine.map(({ id, name }) => ({ value: id, label: name }))}
          />
        ) : (
          task && (
            <Text className={classes.barStep} c="dimmed" fz={13} visibleFrom="sm">
              {t("yourTask", { step: task.name })}
            </Text>
          )
        )}
      </div>
    </div>
  );
}
