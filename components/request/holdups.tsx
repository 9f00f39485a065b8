import { useTranslations } from "next-intl";
import { perform } from "@/app/_actions/perform.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import { Incident } from "../common/incident.tsx";
import { Notice } from "../common/notice.tsx";

/** Why a request is not moving, and for an admin the way on. */
export function Holdups({ request: { id, suspended, waits, may } }: { request: RequestDetail }) {
  const t = useTranslations("request");
  const incidents = waits.filter(({ failed }) => failed);
  return (
    <>
      {suspended && <Notice tone="amber">{t("suspended")}</Notice>}
      {!may.retry && incidents.length > 0 && <Notice tone="amber">{t("heldUp")}</Notice>}
      {may.retry &&
        incidents.map(({ elementId, kind, step, error }) => (
          <Incident
            key={`${elementId} ${kind}`}
            error={error}
            retry={(reason) => perform("retryStep", { requestId: id, elementId, reason })}
          >
            {step ? t("failed", { step }) : t("failedUnnamed")}
          </Incident>
        ))}
    </>
  );
}
