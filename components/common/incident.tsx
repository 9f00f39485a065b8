import { Button } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Answer } from "@/app/_lib/action.ts";
import classes from "./common.module.css";
import { FailureNotice } from "./failure.tsx";
import { Notice } from "./notice.tsx";
import { confirmDone, useAction } from "./use-action.ts";

interface IncidentProps {
  error: string | null;
  retry(): Promise<Answer<void>>;
  children: ReactNode;
}

/** Work that has no attempts left, as an admin sees it. */
export function Incident({ error, retry, children }: IncidentProps) {
  const t = useTranslations("common");
  const { run, isBusy, failure } = useAction();
  const button = (
    <Button size="xs" variant="default" loading={isBusy} onClick={() => run(retry, () => confirmDone(t("retried")))}>
      {t("retry")}
    </Button>
  );
  return (
    <>
      <Notice tone="red" action={button}>
        {children}
        <ErrorText error={error} />
      </Notice>
      <FailureNotice failure={failure} />
    </>
  );
}

export function ErrorText({ error }: { error: string | null }) {
  return error && <p className={classes.error}>{error}</p>;
}
