import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import { CommentInput } from "../common/comment-input.tsx";
import { Dialog } from "../common/dialog.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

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
  const confirm = () =>
    action.run(() => perform("setRequestSuspended", { requestId: request.id, suspended, comment }), done);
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
  const confirm = () => action.run(() => perform("cancelRequest", { requestId: request.id, comment }), onClose);
  const title = t("dialogTitle", { action: t("cancel"), title: request.title, number: request.number });
  return (
    <Dialog title={title} confirm={t("cancel")} dangerous action={action} onConfirm={confirm} onClose={onClose}>
      <Notice tone="amber">{t("cancelNote")}</Notice>
      <CommentInput value={comment} onChange={setComment} isReason focused />
    </Dialog>
  );
}
