import { Group } from "@mantine/core";
import { useFormatter, useTranslations } from "next-intl";
import type { RequestRow } from "@/server/requests/lists/rows.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import type { Wait } from "@/server/requests/views/waits.ts";
import { StateTag, StatusTag, Tag } from "../common/tag.tsx";
import { full } from "../common/time.tsx";

/** A request that cannot move does not read "In progress". */
export function RequestStatus({
  request,
}: {
  request: Pick<RequestRow, "status" | "isReturned" | "hasEveryApproval" | "suspended" | "waits">;
}) {
  const t = useTranslations("request");
  const { status, isReturned, hasEveryApproval, suspended, waits } = request;
  const isHeldUp = waits.some(({ failed }) => failed);
  const moves = !suspended && !isHeldUp;
  // Neither the word nor the green of "Approved": only the end of the request makes that final.
  if (moves && hasEveryApproval) return <Tag tone="blue">{t("everyApproval")}</Tag>;
  if (moves && (!isReturned || status === "returned")) return <StatusTag status={status} />;
  return (
    <Group gap={4} flex="none">
      {moves && <StatusTag status={status} />}
      {suspended && <StateTag state="suspended" />}
      {isHeldUp && <StateTag state="held-up" />}
      {isReturned && <StatusTag status="returned" />}
    </Group>
  );
}

/** No model names the task of a requester whose request came back. */
export function useTaskName(): (task: Pick<OpenTask, "kind" | "name">) => string {
  const t = useTranslations("request");
  return ({ kind, name }) => (kind === "resubmit" ? t("resubmission") : name);
}

export function useWaitText(): (wait: Wait) => string {
  const t = useTranslations("waits");
  const untold = useTranslations("values.untold");
  const format = useFormatter();
  return ({ kind, failed, until, name = "" }) => {
    if (failed) return t("failed");
    if (!until && (kind === "timer" || kind === "time-limit" || kind === "side-timer")) return untold(kind);
    return t(kind === "job" && until ? "retrying" : kind, { name, until: until ? format.dateTime(until, full) : "" });
  };
}

/** A timer on a step's boundary is not what the request waits for. */
export const isAwaited = ({ kind, failed }: Wait) => failed || (kind !== "time-limit" && kind !== "side-timer");

/** Where a request stands, in one line. */
export function useWaitingAt(): (request: RequestRow) => string {
  const textOf = useWaitText();
  const t = useTranslations("request");
  return ({ status, steps, waits }) => {
    if (status === "returned") return t("resubmission");
    return [...new Set([...steps, ...waits.filter(isAwaited).map(textOf)])].join(" · ");
  };
}
