import { Group, NativeSelect } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type Component, type Copy, type Delay, delayUnits } from "@/authoring/cards/design.ts";
import { holdsPeople, isCertainDate } from "@/authoring/cards/subjects.ts";
import { Demands } from "../../design/demands.tsx";
import { DirectoryPicker } from "../../forms/directory-picker.tsx";
import { ComponentForm } from "../../logic-flows/component-form.tsx";
import { useConnectorNames } from "../../logic-flows/use-connector-names.ts";
import { Levels } from "../../policy/rule-fields.tsx";
import { useSources } from "../../policy/use-sources.ts";
import { Amount, OneOf } from "../../steps/inputs.tsx";
import { useDraftNames } from "../use-lookups.ts";
import { Insertable } from "./insertable.tsx";
import type { PanelProps } from "./panel.tsx";

export function CopyPanel({ card, set, known }: PanelProps<Copy>) {
  const t = useTranslations("builder.panel");
  const roles = ["manager", "managers", "department-head"] as const;
  const choose = (people: Copy["people"]) => set({ people });
  const picker = useSources(card.people, choose, {
    roles,
    peopleFields: known.filter(holdsPeople),
    names: useDraftNames(),
  });
  return (
    <>
      <DirectoryPicker label={t("copyTo")} description={t("copyHelp")} {...picker} />
      <Levels sources={card.people} onChange={choose} />
    </>
  );
}

export function DelayPanel({ card: { wait }, set, known }: PanelProps<Delay>) {
  const t = useTranslations("builder.panel.delay");
  const choose = useTranslations("common")("choose");
  const dates = known.filter(isCertainDate).map(({ name, label }) => ({ value: name, label }));
  return (
    <>
      <OneOf
        label={t("waits")}
        values={["length", "until"]}
        labelOf={(value) => t(value)}
        value={"until" in wait ? "until" : "length"}
        onChange={(by) =>
          set({ wait: by === "until" ? { until: dates[0]?.value ?? "" } : { length: 1, unit: "days" } })
        }
      />
      {"until" in wait ? (
        <NativeSelect
          label={t("date")}
          description={t("dateHelp")}
          data={
            dates.some(({ value }) => value === wait.until) ? dates : [{ value: wait.until, label: choose }, ...dates]
          }
          value={wait.until}
          onChange={(event) => set({ wait: { until: event.target.value } })}
        />
      ) : (
        <Group grow gap="xs" align="flex-start">
          <Amount
            label={t("count")}
            decimals={0}
            maxLength={5}
            error={!(Number.isInteger(wait.length) && wait.length > 0)}
            value={wait.length}
            onChange={(length) => set({ wait: { ...wait, length } })}
          />
          <NativeSelect
            label={t("unit")}
            data={delayUnits.map((value) => ({ value, label: t(value) }))}
            value={wait.unit}
            onChange={(event) => set({ wait: { ...wait, unit: event.target.value as typeof wait.unit } })}
          />
        </Group>
      )}
    </>
  );
}

export function ComponentPanel({ card, set, known }: PanelProps<Component>) {
  const names = useConnectorNames() ?? { dataSources: [], secrets: [] };
  return (
    <>
      <Demands elementId={card.id} />
      <Insertable subjects={known} isScript={card.settings.type === "script"}>
        <ComponentForm value={card.settings} onChange={(settings) => set({ settings })} names={names} />
      </Insertable>
    </>
  );
}
