import { useTranslations } from "next-intl";
import { useState } from "react";
import { cancelRequest, performTaskAction, setRequestSuspended } from "@/app/_actions/requests.ts";
import type { RequestDetail } from "@/server/requests/detail.ts";
import type { OpenTask } from "@/server/requests/open-tasks.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { CommentInput } from "./comment-input.tsx";

export function ReassignDialog({ task, tenant, onClose }: { task: OpenTask; tenant: string; onClose(): void }) {
  const t = useTranslations("actions");
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [to, setTo] = useState<Choice[]>([]);
  const [comment, setComment] = useState("");
  const done = () => {
    confirmDone(t("done.reassign"));
    onClose();
  };
  const confirm = () =>
    action.run(() => performTaskAction({ action: "transfer", taskId: task.id, to: to[0]?.id ?? "", comment }), done);
  return (
    <Dialog
      title={t("reassignTitle", { step: task.name })}
      confirm={t("reassign")}
      action={action}
      inputs={["to"]}
      onConfirm={confirm}
      onClose={onClose}
    >
      {task.isApproval && <Notice tone="blue">{t("reassignNote")}</Notice>}
      <DirectoryPicker
        label={t("reassignTo")}
        withAsterisk
        single
        kinds={["person"]}
        tenant={tenant}
        value={to}
        onChange={setTo}
        error={errorOf("to")}
      />
      <CommentInput value={comment} onChange={setComment} isReason={false} />
    </Dialog>
  );
}

interface SuspensionProps {
  request: RequestDetail;
  kind: "suspend" | "resume";
  onClose(): void;
}

export function SuspensionDialog({ request, kind, onClose }: SuspensionProps) {
  const t = useTranslations("actions");
  const action = useAction();
  const [comment, setComment] = useState("");
  const suspended = kind === "suspend";
  const done = () => {
    confirmDone(t(`done.${kind}`));
    onClose();
  };
  const confirm = () => action.run(() => setRequestSuspended({ requestId: request.id, suspended, comment }), done);
  const title = t("dialogTitle", { action: t(kind), title: request.title, number: request.number });
  return (
    <Dialog title={title} confirm={t(kind)} action={action} onConfirm={confirm} onClose={onClose}>
      <Notice tone="blue">{t(`${kind}Note`)}</Notice>
      <CommentInput value={comment} onChange={setComment} isReason focused />
    </Dialog>
  );
}

export function CancelDialog({ request, onClose }: { request: RequestDetail; onClose(): void }) {
  const t = useTranslations("actions");
  const action = useAction();
  const [comment, setComment] = useState("");
  const confirm = () => action.run(() => cancelRequest({ requestId: request.id, comment }), onClose);
  const title = t("dialogTitle", { action: t("cancel"), title: request.title, number: request.number });
  return (
    <Dialog title={title} confirm={t("cancel")} dangerous action={action} onConfirm={confirm} onClose={onClose}>
      <Notice tone="amber">{t("cancelNote")}</Notice>
      <CommentInput value={comment} onChange={setComment} isReason focused />
    </Dialog>
  );
}
