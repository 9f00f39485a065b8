import { MultiSelect, NativeSelect } from "@mantine/core";
import { useTranslations } from "next-intl";
import { isNumeric } from "@/authoring/cards/form.ts";
import { NumberText } from "../../forms/number-input.tsx";
import type { PartProps } from "./field-settings.tsx";
import { useAnswers } from "./limits.tsx";

/** Makes a field depend on an earlier choice, yes/no or number. */
export function ShownWhen({ field: { when }, earlier, set, isFaulty }: PartProps) {
  const t = useTranslations("builder.form");
  const answersOf = useAnswers();
  const sources = earlier.filter((each) => answersOf(each) || isNumeric(each));
  if (!sources.length && !when) return null;
  const source = sources.find(({ name }) => name === when?.field);
  const answers = source && answersOf(source);
  const choose = (name: string) => {
    const chosen = sources.find((each) => each.name === name);
    const first =
      chosen &&
      answersOf(chosen)
        ?.slice(0, 1)
        .map(({ value }) => value);
    set({ when: chosen && (first ? { field: name, is: first } : { field: name, atLeast: "" }) });
  };
  return (
    <>
      <NativeSelect
        label={t("shown")}
        data={[
          { value: "", label: t("always") },
          ...sources.map((each) => ({
            value: each.name,
            label: t(isNumeric(each) ? "whenAtLeast" : "whenIs", { field: each.label }),
          })),
          ...(when && !source ? [{ value: when.field, label: t("whenGone") }] : []),
        ]}
        error={Boolean(when && !source)}
        value={when?.field ?? ""}
        onChange={(event) => choose(event.target.value)}
      />
      {when && answers && (
        <MultiSelect
          aria-label={t("whenAnswers")}
          error={isFaulty("when") && t("faults.answers")}
          data={answers}
          value={when.is?.map(String) ?? []}
          onChange={(is) => set({ when: { field: when.field, is } })}
        />
      )}
      {when && source && !answers && (
        <NumberText
          aria-label={t("whenNumber")}
          currency={source.currency}
          error={isFaulty("when") && t("faults.number")}
          value={String(when.atLeast ?? "")}
          onChange={(atLeast) => set({ when: { field: when.field, atLeast } })}
        />
      )}
    </>
  );
}
