import { useTranslations } from "next-intl";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import type { Intent } from "./intent.ts";

export interface Command {
  label: string;
  intent: Intent;
  dangerous?: boolean;
}

const offered = (...commands: (Command | false | undefined)[]) =>
  commands.filter((each): each is Command => Boolean(each));

/** Everything besides deciding that the viewer can do: what gets a button in the bar, and what is under More. */
export function useCommands(request: RequestDetail, task: OpenTask | undefined): Record<"shown" | "more", Command[]> {
  const t = useTranslations();
  const { may, mayManage, suspended, openTasks } = request;
  const onTask = (kind: "return" | "transfer" | "delegate" | "add-signers" | "subtask", isOffered: unknown) =>
    task && Boolean(isOffered) && { label: t(`acting.names.${kind}`), intent: { kind, task } };
  const onRequest = (kind: "remind" | "withdraw" | "comment" | "copy") =>
    may[kind] && { label: t(`acting.names.${kind}`), intent: { kind }, dangerous: kind === "withdraw" };

  const delegated = openTasks.filter((each) => each.may.resolve);
  const hasSeveral = delegated.length + may.takeBack.length > 1;
  const at = (action: string, step: string) => (hasSeveral ? t("acting.atStep", { action, step }) : action);
  const own = offered(
    ...delegated.map((each) => ({
      label: at(t(each.may.callBack ? "acting.names.call-back" : "acting.names.resolve"), each.name),
      intent: { kind: "resolve", task: each } as const,
    })),
    ...may.takeBack.map((vote) => ({
      label: at(t("acting.names.take-back"), vote.name),
      intent: { kind: "take-back", task: vote } as const,
    })),
  );
  const holders = offered(
    onTask("transfer", task?.may.transfer),
    onTask("delegate", task?.may.delegate),
    onTask("add-signers", task?.may.add.length),
    onTask("subtask", task?.may.subtask),
  );
  const shared = offered(onRequest("comment"), onRequest("copy"));
  const requesters = offered(onRequest("remind"), onRequest("withdraw"));
  const toggle = suspended ? "resume" : "suspend";
  const admins = offered(
    mayManage && { label: t(`actions.${toggle}`), intent: { kind: toggle } },
    mayManage && { label: t("actions.cancel"), intent: { kind: "cancel" }, dangerous: true },
  );

  const correcting = offered(mayManage && { label: t("fixes.names.correct"), intent: { kind: "correct" } });

  const withoutTask = [...own, ...(mayManage ? admins : requesters)];
  const shown = task ? offered(onTask("return", task.may.returnTo.length)) : withoutTask.length ? withoutTask : shared;
  return {
    shown,
    more: [...holders, ...own, ...shared, ...requesters, ...correcting, ...admins].filter(
      (each) => !shown.includes(each),
    ),
  };
}
