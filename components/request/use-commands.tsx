import { useTranslations } from "next-intl";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { FixDialog } from "../monitoring/fix-dialog.tsx";
import { subjectOf } from "../monitoring/target.ts";
import { ActionDialog, type ActionName } from "./action-dialog.tsx";
import { CancelDialog, SuspensionDialog } from "./admin-dialogs.tsx";
import { CopyDialog } from "./copy-dialog.tsx";
import type { Intent } from "./intent.ts";
import { PassDialog, ResolveDialog, ReturnDialog, SignersDialog, TakeBackDialog } from "./task-dialogs.tsx";

export interface Command {
  label: string;
  intent: Intent;
  /** How it stands out: `primary` as a button, `dangerous` in the menu. */
  emphasis?: "primary" | "dangerous";
  /** Why it cannot be used just now. It then stays in the menu, and says so. */
  unavailable?: string;
}

const offered = (...commands: (Command | false | undefined)[]) =>
  commands.filter((each): each is Command => Boolean(each));

/** Everything besides deciding that the viewer can do: what gets a button in the bar, and what is under More. */
export function useCommands(request: RequestDetail, task: OpenTask | undefined): Record<"shown" | "more", Command[]> {
  const t = useTranslations();
  const { id: requestId, may, mayManage, suspended, openTasks } = request;
  const command = (name: ActionName, intent: Intent, emphasis?: Command["emphasis"]): Command => ({
    label: t(`acting.names.${name}`),
    intent,
    emphasis,
  });

  const returning = offered(
    task && task.may.returnTo.length > 0 && command("return", (acting) => <ReturnDialog {...acting} task={task} />),
  );
  const delegated = openTasks.filter((each) => each.may.resolve);
  // A delegate cannot decide, but can ask for help in turn.
  const helped = task ?? delegated[0];
  const holders = offered(
    task?.may.transfer && command("transfer", (acting) => <PassDialog {...acting} kind="transfer" task={task} />),
    helped?.may.delegate && command("delegate", (acting) => <PassDialog {...acting} kind="delegate" task={helped} />),
    task && task.may.add.length > 0 && command("add-signers", (acting) => <SignersDialog {...acting} task={task} />),
    helped?.may.subtask && command("subtask", (acting) => <PassDialog {...acting} kind="subtask" task={helped} />),
  );

  const hasSeveral = delegated.length + may.takeBack.length > 1;
  const atStep = (step: string, each: Command) =>
    hasSeveral ? { ...each, label: t("acting.atStep", { action: each.label, step }) } : each;
  const own = [
    ...delegated.map((each) => {
      const intent: Intent = (acting) => <ResolveDialog {...acting} task={each} />;
      return atStep(
        each.name,
        each.may.callBack ? command("call-back", intent) : command("resolve", intent, "primary"),
      );
    }),
    ...may.takeBack.map((vote) => {
      const intent: Intent = (acting) => <TakeBackDialog {...acting} task={vote} />;
      return atStep(vote.name, command("take-back", intent));
    }),
  ];

  const shared = offered(
    may.comment &&
      command("comment", (acting) => (
        <ActionDialog {...acting} name="comment" call={{ action: "comment", requestId, comment: "" }} />
      )),
    may.copy && command("copy", (acting) => <CopyDialog {...acting} />),
  );

  const requesterCommand = (action: "remind" | "withdraw", dangerous: boolean) => {
    const dialog = { name: action, note: t(`acting.notes.${action}`), call: { action, requestId }, dangerous };
    return command(action, (acting) => <ActionDialog {...acting} {...dialog} />, dangerous ? "dangerous" : undefined);
  };
  const requesters = offered(
    may.remind && requesterCommand("remind", false),
    may.withdraw && requesterCommand("withdraw", true),
  );

  const targets = [{ subject: subjectOf(request), ids: { correct: requestId } }];
  const correcting = offered(
    mayManage && {
      label: t("fixes.names.correct"),
      intent: ({ onClose }) => <FixDialog fix="correct" targets={targets} onClose={onClose} />,
    },
  );
  const toggle = suspended ? "resume" : "suspend";
  const admins = offered(
    mayManage && {
      label: t(`actions.${toggle}`),
      intent: (acting) => <SuspensionDialog {...acting} kind={toggle} />,
      emphasis: suspended ? "primary" : undefined,
    },
    mayManage && {
      label: t("actions.cancel"),
      intent: (acting) => <CancelDialog {...acting} />,
      emphasis: "dangerous",
    },
  );

  const buttons = () => {
    if (task) return returning;
    const withoutTask = [...own, ...(mayManage ? admins : requesters)];
    return withoutTask.length ? withoutTask : shared;
  };
  const shown = buttons();
  const minutes = may.remindsInMinutes;
  const later = offered(
    minutes !== undefined && { ...requesterCommand("remind", false), unavailable: t("refusals.too-soon", { minutes }) },
  );
  const all = [...holders, ...own, ...shared, ...later, ...requesters, ...correcting, ...admins];
  return { shown, more: all.filter((each) => !shown.includes(each)) };
}
