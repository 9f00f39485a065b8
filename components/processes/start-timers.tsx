import { useTranslations } from "next-intl";
import { perform } from "@/app/_actions/perform.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { ErrorText } from "../common/error-text.tsx";
import { Incident } from "../common/incident.tsx";
import { Notice } from "../common/notice.tsx";
import { Time } from "../common/time.tsx";

export function StartTimers({ process }: { process: ProcessOverview }) {
  const t = useTranslations("processes");
  return process.startTimers
    .filter(({ failed }) => failed || !process.suspended)
    .map(({ id, dueAt, error, failed }) =>
      failed ? (
        <Incident key={id} error={error} retry={(reason) => perform("retryStart", { processId: process.id, reason })}>
          {t("startFailed")}
        </Incident>
      ) : (
        <Notice key={id} tone={error ? "amber" : "blue"}>
          {t.rich(error ? "startRetrying" : "nextStart", { time: () => <Time at={dueAt} /> })}
          <ErrorText error={error} />
        </Notice>
      ),
    );
}
