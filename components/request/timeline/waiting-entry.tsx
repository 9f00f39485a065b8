import { ActionIcon, Menu, Text } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { Avatar } from "../../common/person.tsx";
import { StateTag } from "../../common/tag.tsx";
import { useWords } from "../../common/use-words.ts";
import type { ActionName } from "../action-dialog.tsx";
import { DecisionDialog, decisionsOf } from "../decision-dialog.tsx";
import { Due } from "../due.tsx";
import type { Intent } from "../intent.ts";
import { useTaskName } from "../status.tsx";
import { PassDialog, RemoveSignerDialog, ResolveDialog, ReturnDialog, SignersDialog } from "../task-dialogs.tsx";
import { Entry } from "./entry.tsx";

interface WaitingProps {
  task: OpenTask;
  suspended: boolean;
  onIntent(intent: Intent): void;
}

export function WaitingEntry({ task, suspended, onIntent }: WaitingProps) {
  const t = useTranslations();
  const words = useWords();
  const nameOf = useTaskName();
  const { may, kind, signs, addedBy, delegatedBy, heldFor } = task;
  const who =
    task.assignee?.name ??
    (words.list(
      task.candidates.map(({ name }) => name),
      "disjunction",
    ) ||
      t("tally.vacant"));
  const notes = [
    nameOf(task),
    delegatedBy && t("timeline.delegatedBy", { person: delegatedBy.name }),
    heldFor && t("tally.for", { person: heldFor.name }),
    addedBy && t(`timeline.addedAs.${kind === "subtask" ? kind : (signs ?? "parallel")}`, { person: addedBy.name }),
  ];
  const state = task.needsOwner ? "needs-owner" : task.isWaiting ? "waiting" : "open";
  const item = (name: ActionName, intent: Intent) => (
    <Menu.Item onClick={() => onIntent(intent)}>{t(`acting.names.${name}`)}</Menu.Item>
  );
  return (
    <Entry mark={<Avatar person={task.assignee} size={28} />} title={who}>
      <StateTag state={suspended ? "on-hold" : state} />
      <Text component="span" c="dimmed" fz={13}>
        {notes.filter(Boolean).join(" · ")}
        {task.dueAt && !task.isWaiting && (
          <>
            {" · "}
            <Due at={task.dueAt} />
          </>
        )}
      </Text>
      {(may.reassign || may.remove) && (
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon variant="default" size={24} ml="auto" aria-label={t("actions.manageTask", { person: who })}>
              <IconDots size={15} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {may.reassign && item("reassign", (acting) => <PassDialog {...acting} kind="reassign" task={task} />)}
            {may.reassign &&
              may.add.length > 0 &&
              item("add-signers", (acting) => <SignersDialog {...acting} task={task} />)}
            {may.giveBack && item("resolve", (acting) => <ResolveDialog {...acting} task={task} />)}
            {may.remove && item("remove", (acting) => <RemoveSignerDialog {...acting} task={task} />)}
            {task.may.override &&
              decisionsOf(task).map((action) => (
                <Menu.Item
                  key={action}
                  onClick={() =>
                    onIntent((acting) => <DecisionDialog {...acting} task={task} action={action} override />)
                  }
                >
                  {t(`actions.override.${action}`)}
                </Menu.Item>
              ))}
            {may.override &&
              may.returnTo.length > 0 &&
              item("return", (acting) => <ReturnDialog {...acting} task={task} />)}
          </Menu.Dropdown>
        </Menu>
      )}
    </Entry>
  );
}
