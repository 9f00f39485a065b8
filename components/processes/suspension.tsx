import { Checkbox } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { CommentInput } from "../common/comment-input.tsx";
import { Dialog } from "../common/dialog.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

type Kind = "suspend" | "resume";

export function SuspensionDialog({
  process,
  kind,
  onClose,
}: {
  process: ProcessOverview;
  kind: Kind;
  onClose(): void;
}) {
  const t = useTranslations();
  const action = useAction();
  const [includeRequests, setIncludeRequests] = useState(false);
  const [comment, setComment] = useState("");
  const suspended = kind === "suspend";
  const count = process.requests[suspended ? "active" : "suspended"];
  const done = () => {
    confirmDone(t(`actions.done.${kind}`));
    onClose();
  };
  const confirm = () =>
    action.run(
      () => perform("setProcessSuspended", { processId: process.id, suspended, includeRequests, comment }),
      done,
    );
  return (
    <Dialog
      title={t(`processes.suspension.${kind}.title`, { name: process.name })}
      confirm={t(`actions.${kind}`)}
      action={action}
      onConfirm={confirm}
      onClose={onClose}
    >
      <Notice tone="blue">{t(`processes.suspension.${kind}.note`)}</Notice>
      {count > 0 && (
        <Checkbox
          label={t(`processes.suspension.${kind}.requests`, { count })}
          description={t(`processes.suspension.${kind}.requestsHelp`)}
          checked={includeRequests}
          onChange={(event) => setIncludeRequests(event.target.checked)}
        />
      )}
      {includeRequests && <CommentInput value={comment} onChange={setComment} isReason />}
    </Dialog>
  );
}
