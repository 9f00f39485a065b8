import { NativeSelect, Text, TextInput } from "@mantine/core";
import { useFormatter, useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { Notice } from "../common/notice.tsx";
import { full } from "../common/time.tsx";
import { NameInput } from "./code-input.tsx";
import classes from "./flows.module.css";

/** The last three fields of a cron pattern. */
const days = { daily: "* * *", weekdays: "* * 1-5", mondays: "* * 1", monthly: "1 * *", monthEnds: "L * *" } as const;
type Repeat = keyof typeof days;
const repeats = Object.keys(days) as Repeat[];

export const usualSchedule = "0 9 * * *";

function partsOf(when: string): { repeat: Repeat; time: string } | undefined {
  const [, minute = "", hour = "", rest] = /^(\d\d?) (\d\d?) (.*)$/.exec(when) ?? [];
  const repeat = repeats.find((each) => days[each] === rest);
  return repeat && { repeat, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
}

const patternOf = (repeat: Repeat, time: string) =>
  time ? `${Number(time.slice(3, 5))} ${Number(time.slice(0, 2))} ${days[repeat]}` : "";

export function useScheduleText(): (when: string) => string {
  const t = useTranslations("flows.schedule");
  return (when) => {
    const parts = partsOf(when);
    return parts ? t("at", { days: t(`days.${parts.repeat}`), time: parts.time }) : t("written", { when });
  };
}

interface InputProps {
  timeZone: string;
  value: string;
  onChange(when: string): void;
}

export function ScheduleInput({ timeZone, value, onChange }: InputProps) {
  const t = useTranslations("flows.schedule");
  const [chosen, setChosen] = useState(() => partsOf(value));
  const choose = (repeat: Repeat | undefined, time = "09:00") => {
    setChosen(repeat && { repeat, time });
    if (repeat) onChange(patternOf(repeat, time));
  };
  return (
    <>
      <div className={classes.beside}>
        <NativeSelect
          data-autofocus
          label={t("repeat")}
          className={classes.wider}
          data={[
            ...repeats.map((each) => ({ value: each, label: t(`days.${each}`) })),
            { value: "", label: t("other") },
          ]}
          value={chosen?.repeat ?? ""}
          onChange={(event) =>
            choose(
              repeats.find((each) => each === event.target.value),
              chosen?.time,
            )
          }
        />
        {chosen && (
          <TextInput
            type="time"
            label={t("time")}
            value={chosen.time}
            onChange={(event) => choose(chosen.repeat, event.target.value)}
          />
        )}
      </div>
      {!chosen && <NameInput label={t("pattern")} description={t("patternHelp")} value={value} onChange={onChange} />}
      <NextTimes when={value} timeZone={timeZone} />
    </>
  );
}

/** The server reads the pattern, so that what is shown is what will happen. */
function NextTimes({ when, timeZone }: { when: string; timeZone: string }) {
  const t = useTranslations("flows.schedule");
  const format = useFormatter();
  const [times, setTimes] = useState<Date[]>();
  useEffect(() => {
    let isCurrent = true;
    const ask = async () => {
      const answer = await perform("previewSchedule", when).catch(() => undefined);
      if (isCurrent) setTimes(answer && (answer.refused ? [] : answer.value));
    };
    const timer = setTimeout(ask, 250);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [when]);
  if (times?.length === 0) return <Notice tone="amber">{t("invalid")}</Notice>;
  const shown = times?.map((at) => format.dateTime(at, { ...full, timeZone })).join(" · ");
  return (
    <Text c="dimmed" fz={13} mih={40} aria-live="polite">
      {shown && t("next", { timeZone, times: shown })}
    </Text>
  );
}
