import { Button } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { Answer } from "@/app/_lib/action.ts";
import { CommentInput } from "./comment-input.tsx";
import { Dialog } from "./dialog.tsx";
import { ErrorText } from "./error-text.tsx";
import { Notice } from "./notice.tsx";
import { confirmDone, useAction } from "./use-action.ts";

interface IncidentProps {
  error: string | null;
  retry(reason: string): Promise<Answer<void>>;
  children: ReactNode;
}

/** Work that has no attempts left, as an admin sees it. */
export function Incident({ error, retry, children }: IncidentProps) {
  const t = useTranslations("common");
  const [isAsking, setAsking] = useState(false);
  const button = (
    <Button size="xs" variant="default" onClick={() => setAsking(true)}>
      {t("retry")}
    </Button>
  );
  return (
    <>
      <Notice tone="red" action={button}>
        {children}
        <ErrorText error={error} />
      </Notice>
      {isAsking && <RetryDialog retry={retry} onClose={() => setAsking(false)} />}
    </>
  );
}

function RetryDialog({ retry, onClose }: Pick<IncidentProps, "retry"> & { onClose(): void }) {
  const t = useTranslations("common");
  const action = useAction();
  const [reason, setReason] = useState("");
  const done = () => {
    confirmDone(t("retried"));
    onClose();
  };
  const confirm = () => action.run(() => retry(reason), done);
  return (
    <Dialog title={t("retry")} confirm={t("retry")} action={action} onConfirm={confirm} onClose={onClose}>
      <CommentInput value={reason} onChange={setReason} isReason focused />
    </Dialog>
  );
}
