import { useTranslations } from "next-intl";
import type { Consequence } from "@/engine/host.ts";
import { listedIn } from "@/engine/policies/tally.ts";
import { Notice } from "../common/notice.tsx";
import { useWords } from "../common/use-words.ts";

export const verdictTones = { accept: "green", reject: "amber", wait: "blue" } as const;

export function ConsequenceNotice({ consequence: { round, closes } }: { consequence: Consequence }) {
  const t = useTranslations("acting.consequence");
  const words = useWords();
  if (!round) {
    const steps = words.list(closes.map((step) => t("step", { step })));
    return closes.length > 0 && <Notice tone="amber">{t("closes", { steps })}</Notice>;
  }
  const { tally, standing } = round;
  const listed = listedIn(tally);
  const needed = standing.progress?.needed;
  const counts = (key: string) => standing.explanation?.some((phrase) => "key" in phrase && phrase.key === key);
  const seats =
    needed !== undefined && tally.weight && counts("weighed")
      ? t("weighed", { ...tally.weight, total: tally.weight.seats, seats: listed.seats, needed })
      : needed !== undefined && counts("counted")
        ? t("counted", { seats: listed.seats, approved: listed.approved, needed })
        : t("seats", { seats: tally.seats, approved: tally.approved });
  return (
    <Notice tone={verdictTones[standing.verdict]}>
      <b>{seats}</b> {standing.verdict !== "wait" && t(standing.verdict)}
    </Notice>
  );
}
