import { useNow, useTranslations } from "next-intl";
import { Time } from "../common/time.tsx";

export function Due({ at }: { at: Date }) {
  const t = useTranslations("inbox");
  const isOverdue = at < useNow({ updateInterval: 60_000 });
  return (
    <span style={isOverdue ? { color: "var(--red)" } : undefined}>
      {t(isOverdue ? "overdue" : "due")} <Time at={at} />
    </span>
  );
}
