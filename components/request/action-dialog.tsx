import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Answer } from "@/app/_lib/action.ts";
import type { Messages } from "@/messages/index.ts";
import { Dialog } from "../common/dialog.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { usePresentTask } from "./asked-again.tsx";
import { ConsequenceNotice } from "./consequence.tsx";
import type { Acting } from "./intent.ts";
import { MentionInput } from "./mentions/mention-input.tsx";
import { type Said, useComment } from "./mentions/use-mentions.ts";
import { type Call, usePreview } from "./use-preview.ts";

export type ActionName = keyof Messages["acting"]["names"];

interface ActionDialogProps extends Acting {
  name: ActionName;
  note?: string;
  /** With no comment, which the dialog asks for. */
  call: Call;
  /** What to preview, where that differs from the call. Null while the inputs are incomplete. */
  preview?: Call | null;
  needsReason?: boolean;
  dangerous?: boolean;
  /** Afterwards the task is no longer the viewer's. */
  leavesInbox?: boolean;
  /** The action's own inputs, given whether the server found nobody chosen. One may take the focus ahead of the comment. */
  children?(error: string | undefined): ReactNode;
}

/** Asks for a comment, and shows what the action would do before it is confirmed. */
export function ActionDialog(props: ActionDialogProps) {
  const { name, note, request, needsReason = false, children } = props;
  // None of these is a vote on the values, so it can go on with the task of a round that has started again.
  const present = usePresentTask(request, "taskId" in props.call ? props.call.taskId : undefined);
  const onPresent = (call: Call): Call => (present && "taskId" in call ? { ...call, taskId: present.id } : call);
  const call = onPresent(props.call);
  const preview = props.preview === null ? null : onPresent(props.preview ?? call);
  const t = useTranslations();
  const action = useAction();
  const comment = useComment(request);
  const [sent, setSent] = useState<string>();
  // No consequence depends on the words of a reason, and one is required.
  const answer = usePreview(preview ? { ...preview, comment: "…" } : undefined, request.sequence);
  const refused = sent === JSON.stringify(call) ? action.failure : undefined;
  const failure = action.isBusy ? undefined : (refused ?? answer?.refused);
  const isIncomplete = preview === null && failure?.code === "invalid-input";

  const confirm = () => {
    setSent(JSON.stringify(call));
    const send = (said: Said): Promise<Answer<unknown>> =>
      "taskId" in call
        ? perform("performTaskAction", { ...call, ...said })
        : perform("performRequestAction", { ...call, ...said });
    comment.send(action, send, () => {
      confirmDone(t("inbox.decided", { done: t(`acting.done.${name}`), title: request.title, number: request.number }));
      props.onClose();
      if ("taskId" in call && props.leavesInbox) props.onDecided?.(call.taskId);
    });
  };
  const label = t(`acting.names.${name}`);
  const isComment = name === "comment";
  return (
    <Dialog
      title={t("actions.dialogTitle", { action: label, title: request.title, number: request.number })}
      confirm={isComment ? t("acting.send") : label}
      dangerous={props.dangerous}
      action={{ isBusy: action.isBusy, failure: isIncomplete ? undefined : failure }}
      onConfirm={confirm}
      onClose={props.onClose}
    >
      {"taskId" in props.call && present && present.id !== props.call.taskId && (
        <Notice tone="amber">{t("askedAgain.meanwhile")}</Notice>
      )}
      {note && <Text c="dimmed">{note}</Text>}
      {children?.(isIncomplete ? t("inputErrors.to") : undefined)}
      <MentionInput
        label={isComment ? label : t(needsReason ? "actions.reason" : "actions.remark")}
        comment={comment}
        isReason={needsReason}
        required={needsReason || isComment}
        focused
      />
      <div role="status" style={{ display: "contents" }}>
        {answer && !answer.refused && <ConsequenceNotice consequence={answer.value} />}
      </div>
    </Dialog>
  );
}
