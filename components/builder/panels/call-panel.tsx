import { NativeSelect, Select, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Call } from "@/server/builder/design.ts";
import type { DraftChoices } from "@/server/design/lookups.ts";
import { useDraftChoices } from "../use-lookups.ts";
import type { PanelProps } from "./panel.tsx";

type CalledField = DraftChoices["processes"][number]["fields"][number];

const kindOf = (type: string) => type.replace(/^(money|integer|total)$/, "number").replace("long-", "");

export function CallPanel({ card, set, known }: PanelProps<Call>) {
  const t = useTranslations("builder.panel.call");
  const processes = useDraftChoices()?.processes ?? [];
  const fields = processes.find(({ key }) => key === card.process)?.fields ?? [];
  const fitting = ({ type }: CalledField) =>
    known.filter((each) => [type, each.type].includes("any") || kindOf(each.type) === kindOf(type));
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
          error={field.isNeeded && !sourceOf(field.name) && t("needed")}
          data={[
            { value: "", label: t("empty") },
            ...fitting(field).map(({ name, label }) => ({ value: name, label })),
          ]}
          value={sourceOf(field.name)}
          onChange={(event) => pass(field.name, event.target.value)}
        />
      ))}
    </>
  );
}
