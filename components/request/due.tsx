import { useFormatter, useNow, useTranslations } from "next-intl";
import { full, Time } from "../common/time.tsx";

/** A list's row has no room for a whole date, so there it `isBrief`. */
export function Due({ at, isBrief }: { at: Date; isBrief?: boolean }) {
  const t = useTranslations("inbox");
  const format = useFormatter();
  const now = useNow({ updateInterval: 60_000 });
  const isOverdue = at < now;
  return (
    <span style={isOverdue ? { color: "var(--red)" } : undefined}>
      {isBrief ? (
        <time dateTime={at.toISOString()} title={format.dateTime(at, full)} suppressHydrationWarning>
          {isOverdue ? t("overdue") : t("dueIn", { when: format.relativeTime(at, now) })}
        </time>
      ) : (
        <>
          {t(isOverdue ? "overdue" : "due")} <Time at={at} />
        </>
      )}
    </span>
  );
}
