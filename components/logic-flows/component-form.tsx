import { Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { type ComponentType, componentLimits, componentSettingsSchema } from "@/engine/model/component-settings.ts";
import { scriptLimits } from "@/engine/model/scripts.ts";
import { ScriptInput } from "./code-input.tsx";
import type { ComponentDraft, ConnectorNames, FieldsProps } from "./component-draft.ts";
import { RowLimit, SqlFields, TableFields } from "./database-fields.tsx";
import { SkipInput } from "./flow-form.tsx";
import classes from "./flows.module.css";
import { AcceptedStatuses, HttpFields } from "./http-fields.tsx";
import { MailFields } from "./mail-fields.tsx";
import { PairList } from "./row-list.tsx";
import { TimeoutInput } from "./timeout-input.tsx";
import { useProblems } from "./use-problems.ts";

interface FormProps {
  value: ComponentDraft;
  onChange(value: ComponentDraft): void;
  names: ConnectorNames;
  /** Whether what is still blank is marked as a fault. */
  showsMissing?: boolean;
}

const results: Partial<Record<ComponentType, string>> = {
  sql: "${result.rows}, ${result.row.name}, ${result.count}",
  table: "${result.rows}, ${result.row.name}, ${result.count}",
  http: "${result.status}, ${result.body.name}, ${result.headers}",
  script: "${result}",
};

export function ComponentForm({ value, onChange, names, showsMissing }: FormProps) {
  const t = useTranslations("flows.form");
  const errorAt = useProblems(componentSettingsSchema, value, showsMissing);
  const set = (changes: object) => onChange({ ...value, ...changes });
  const shared = { set, errorAt, names };
  const result = results[value.type];
  const [startsOpen] = useState(Boolean(value.skip || value.timeoutMs || value.inputs?.length));
  return (
    <Stack>
      {value.type !== "script" && (
        <Text c="dimmed" fz={13}>
          {t("templates", { text: "${number}", whole: "${amount * 2}", now: "${now()}" })}
        </Text>
      )}
      {value.type === "sql" && <SqlFields {...shared} value={value} />}
      {value.type === "table" && <TableFields {...shared} value={value} />}
      {value.type === "http" && <HttpFields {...shared} value={value} />}
      {value.type === "script" && <ScriptFields {...shared} value={value} />}
      {value.type === "mail" && <MailFields {...shared} value={value} />}
      <PairList
        label={t(value.type === "assign" ? "assignments" : "outputs")}
        description={result && t("outputsHelp", { result })}
        named={t("variable")}
        add={t("addVariable")}
        path="outputs"
        errorAt={errorAt}
        rows={value.outputs}
        onChange={(outputs) => set({ outputs })}
      />
      <details className={classes.more} open={startsOpen}>
        <summary>{t("more")}</summary>
        <Stack mt="sm">
          <PairList
            label={t("inputs")}
            description={t("inputsHelp")}
            named={t("name")}
            add={t("addInput")}
            path="inputs"
            errorAt={errorAt}
            rows={value.inputs}
            onChange={(inputs) => set({ inputs })}
          />
          <SkipInput error={errorAt("skip")} value={value.skip} onChange={(skip) => set({ skip })} />
          <TimeoutInput
            description={t("timeoutHelp", { most: componentLimits.timeoutMs / 1000 })}
            placeholder={String(
              (value.type === "script" ? scriptLimits.timeoutMs : componentLimits.defaultTimeoutMs) / 1000,
            )}
            error={errorAt("timeoutMs")}
            value={value.timeoutMs}
            onChange={(timeoutMs) => set({ timeoutMs })}
          />
          {(value.type === "sql" || value.type === "table") && <RowLimit {...shared} value={value} />}
          {value.type === "http" && <AcceptedStatuses {...shared} value={value} />}
        </Stack>
      </details>
    </Stack>
  );
}

function ScriptFields({ value, set, errorAt }: FieldsProps<"script">) {
  return <ScriptInput required error={errorAt("source")} value={value.source} onChange={(source) => set({ source })} />;
}
