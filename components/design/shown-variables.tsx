import { Autocomplete, NativeSelect, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ShownVariable } from "@/engine/model/extensions/show.ts";
import { RowList } from "../logic-flows/row-list.tsx";

interface ShownVariablesProps {
  value: ShownVariable[] | undefined;
  onChange(value: ShownVariable[]): void;
  /** The variables that the process is known to set. */
  suggestions?: string[];
}

/** The variables that a process shows to members besides its forms' fields. */
export function ShownVariables({ value = [], onChange, suggestions = [] }: ShownVariablesProps) {
  const t = useTranslations("shown");
  const currencies = Intl.supportedValuesOf("currency");
  return (
    <RowList
      label={t("variables")}
      description={t("help")}
      add={t("add")}
      blank={{ name: "", label: "" }}
      rows={value}
      onChange={onChange}
    >
      {({ name, label, currency = "", to = "everyone" }, { index, set, labelled }) => (
        <>
          <Autocomplete
            {...labelled(t("variable"))}
            spellCheck={false}
            autoCapitalize="off"
            data={suggestions}
            error={Boolean(name) && value.findIndex((each) => each.name === name) < index && t("twice")}
            value={name}
            onChange={(typed) => set({ name: typed })}
          />
          <TextInput
            {...labelled(t("label"))}
            maxLength={500}
            error={Boolean(name) && !label.trim() && t("needsLabel")}
            value={label}
            onChange={({ target }) => set({ label: target.value })}
          />
          <NativeSelect
            {...labelled(t("currency"))}
            data={[{ value: "", label: t("noMoney") }, ...new Set([...currencies, currency].filter(Boolean))]}
            value={currency}
            onChange={({ target }) => set({ currency: target.value || undefined })}
          />
          <NativeSelect
            {...labelled(t("to"))}
            data={(["everyone", "holders"] as const).map((each) => ({ value: each, label: t(each) }))}
            value={to}
            onChange={({ target }) => set({ to: target.value === "holders" ? "holders" : undefined })}
          />
        </>
      )}
    </RowList>
  );
}
