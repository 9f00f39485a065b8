import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Phrase, Standing, Tally } from "@/engine/policies/policy.ts";
import { listedIn } from "@/engine/policies/tally.ts";
import type { Messages } from "@/messages/index.ts";
import { useWords } from "../common/use-words.ts";
import classes from "./policy.module.css";

interface TallyProps {
  tally: Tally;
  standing: Standing;
  designated: { name: string; state: string | null }[];
  isCancelled?: boolean;
}

/** The designated people whom a phrase is about, by the state of their seats. */
const peopleOfPhrase: Record<string, (state: string | null) => boolean> = {
  designatedApproved: (state) => state === "approved",
  designatedRejected: (state) => state === "rejected",
  designatedWaiting: (state) => state !== "approved",
};

/** They promise votes to come, which a cancelled round does not get. */
const waitingPhrases = ["hearsEveryone", "designatedWaiting"];

const missingIn = ({ needed = 0, approved = 0 }: Record<string, unknown> = {}) =>
  Math.max(0, Number(needed) - Number(approved));

/** Approvals fill it from the left and rejections from the right. Below it the policy explains itself. */
export function TallyBar({ tally, standing, designated, isCancelled }: TallyProps) {
  const t = useTranslations("tally");
  const words = useWords();
  const says = (...keys: string[]) =>
    standing.explanation?.some((phrase) => "key" in phrase && keys.includes(phrase.key));
  // Where only designated seats count, the bar is theirs. A veto's explanation takes the place of the policy's own.
  const isDesignatedOnly = says("vetoed")
    ? tally.designated.seats > 0 &&
      standing.progress?.needed === tally.designated.seats &&
      standing.progress.approved === tally.designated.approved
    : says("designatedWaiting", "designatedApproved", "designatedRejected") && !says("counted", "weighed");
  const counted = tally.weight ?? (says("counted", "vetoed") ? listedIn(tally) : tally);
  const { seats, approved, rejected } = isDesignatedOnly ? tally.designated : counted;
  const percent = (count: number) => `${Math.min(100, (100 * count) / seats)}%`;
  const needed = standing.progress?.needed;

  const say = (phrase: Phrase): string => {
    if ("text" in phrase) return words.local(phrase.text);
    const key = `phrases.${phrase.key as keyof Messages["tally"]["phrases"]}` as const;
    if (!t.has(key) || (isCancelled && waitingPhrases.includes(phrase.key))) return "";
    const names = designated.filter(({ state }) => peopleOfPhrase[phrase.key]?.(state)).map(({ name }) => name);
    const more = standing.verdict === "wait" && !isCancelled ? missingIn(phrase.values) : 0;
    return t(key, { people: words.list(names), count: names.length, more, ...phrase.values });
  };
  return (
    <div>
      <div className={classes.bar} aria-hidden>
        <span className={classes.approved} style={{ width: percent(approved) }} />
        <span className={classes.rejected} style={{ width: percent(rejected) }} />
        {needed !== undefined && (
          <span
            className={classes.threshold}
            style={{ left: percent(needed) }}
            data-early={needed / seats < 0.3 || undefined}
          >
            <span>{t(tally.weight ? "neededWeight" : "needed", { needed })}</span>
          </span>
        )}
      </div>
      <Text mt={10} fw={500} aria-live="polite">
        {standing.explanation?.map(say).join(t("betweenSentences")) || t("approvedOf", { approved, seats })}
      </Text>
    </div>
  );
}
