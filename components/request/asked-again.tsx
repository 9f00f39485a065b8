import { Button } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { Notice } from "../common/notice.tsx";
import { Changes } from "./changes.tsx";

/** For a dialog: its task as it is now, or the one by which its holder has since been asked again at the same step. */
export function usePresentTask({ openTasks }: RequestDetail, taskId: string | undefined): OpenTask | undefined {
  const [atFirst] = useState(openTasks);
  const first = atFirst.find(({ id }) => id === taskId);
  const isAgain = ({ id, step, kind, assignee }: OpenTask) =>
    step === first?.step &&
    kind === first.kind &&
    kind !== "subtask" &&
    assignee?.id === first.assignee?.id &&
    !atFirst.some((each) => each.id === id);
  return openTasks.find(({ id }) => id === taskId) ?? openTasks.find(isAgain);
}

/**
 * For a dialog under which the request has changed. Until `onSeen`, its vote is still about the old values and is refused,
 * so that a click which was already on its way approves nothing unseen.
 */
export function AskedAgain({ request, onSeen }: { request: RequestDetail; onSeen(): void }) {
  const t = useTranslations("askedAgain");
  return (
    <>
      <Notice tone="amber">{t("changed")}</Notice>
      <Changes changes={request.changes} />
      <Button variant="default" onClick={onSeen}>
        {t("seen")}
      </Button>
    </>
  );
}
