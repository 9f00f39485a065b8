import { NativeSelect, Select, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type CalledField, isFilled, sourcesFor } from "@/authoring/cards/call-inputs.ts";
import type { Call } from "@/authoring/cards/design.ts";
import { useDraftChoices } from "../use-lookups.ts";
import type { PanelProps } from "./panel.tsx";

export function CallPanel({ card, set, known }: PanelProps<Call>) {
  const t = useTranslations("builder.panel.call");
  const processes = useDraftChoices()?.processes ?? [];
  const fields = processes.find(({ key }) => key === card.process)?.fields ?? [];
  const fitting = (field: CalledField) => sourcesFor(field, known);
  const sourceOf = (target: string) => card.inputs.find((input) => input.target === target)?.source ?? "";
  const choose = (process: string | null) => {
    const inputs = processes
      .find(({ key }) => key === process)
      ?.fields.map((field) => ({
        target: field.name,
        source: fitting(field).find(({ name, label }) => name === field.name || label === field.label)?.name ?? "",
      }));
    if (process && inputs) set({ process, inputs });
  };
  const pass = (target: string, source: string) => {
    const others = card.inputs.filter((input) => !fields.some(({ name }) => name === input.target));
    set({
      inputs: [
        ...fields.map(({ name }) => ({ target: name, source: name === target ? source : sourceOf(name) })),
        ...others,
      ],
    });
  };
  return (
    <>
      <Select
        label={t("process")}
        description={t("help")}
        searchable
        nothingFoundMessage={t("none")}
        data={processes.map(({ key, name }) => ({ value: key, label: name }))}
        value={card.process || null}
        onChange={choose}
      />
      {fields.length > 0 && <Text fw={500}>{t("inputs")}</Text>}
      {fields.map((field) => (
        <NativeSelect
          key={field.name}
          label={field.label}
          withAsterisk={field.isNeeded}
          description={field.currency ? t("currency", { currency: field.currency }) : field.options && t("options")}
          error={!isFilled(field, card, known) && t(sourceOf(field.name) ? "unfit" : "needed")}
          data={[
            { value: "", label: t("empty") },
            ...known
              .filter((each) => each.name === sourceOf(field.name) || fitting(field).includes(each))
              .map(({ name, label }) => ({ value: name, label })),
          ]}
          value={sourceOf(field.name)}
          onChange={(event) => pass(field.name, event.target.value)}
        />
      ))}
    </>
  );
}
