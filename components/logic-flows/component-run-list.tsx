import { Text } from "@mantine/core";
import { useFormatter, useTranslations } from "next-intl";
import type { ShownValue } from "@/engine/model/component-settings.ts";
import type { ShownRun } from "@/server/requests/views/component-runs.ts";
import { ErrorText } from "../common/error-text.tsx";
import { Notice } from "../common/notice.tsx";
import { Tag } from "../common/tag.tsx";
import classes from "./runs.module.css";
import { componentIcons, useComponentWords } from "./use-component-words.ts";

const tones = { done: "green", skipped: "grey", failed: "red", undone: "amber" } as const;
/** With more, only those that failed begin open. */
const mostOpen = 6;

export function ComponentRunList({ runs }: { runs: ShownRun[] }) {
  return (
    <ol className={classes.runs}>
      {runs.map((run) => (
        <li key={run.id}>
          <ComponentRun run={run} isOpen={runs.length <= mostOpen || run.status === "failed"} />
        </li>
      ))}
    </ol>
  );
}

function ComponentRun({ run, isOpen }: { run: ShownRun; isOpen: boolean }) {
  const t = useTranslations("flows.components");
  const format = useFormatter();
  const { title } = useComponentWords();
  const { type, name, calledProcess, status, startedAt, durationMs, inputs, outputs, error } = run;
  const Icon = componentIcons[type];
  const facts = [
    name && title(type),
    calledProcess && t("in", { process: calledProcess }),
    format.dateTime(startedAt, { dateStyle: "medium", timeStyle: "medium" }),
    status !== "skipped" && t("duration", { ms: durationMs }),
  ];
  return (
    <details open={isOpen}>
      <summary>
        <Icon size={18} />
        <span>
          <b>{name ?? title(type)}</b>
          <Text component="span" display="block" c="dimmed" fz={13} suppressHydrationWarning>
            {facts.filter(Boolean).join(" · ")}
          </Text>
        </span>
        <Tag tone={tones[status]}>{t(`statuses.${status}`)}</Tag>
      </summary>
      <div className={classes.runBody}>
        {error && (
          <Notice tone="red">
            {t("error", { code: error.code })}
            <ErrorText error={error.message} />
          </Notice>
        )}
        {status === "undone" && <Text c="dimmed">{t("undone")}</Text>}
        {inputs.length + outputs.length > 0 ? (
          <div className={classes.sides}>
            <ValueList label={t("inputs")} values={inputs} />
            <ValueList label={t("outputs")} values={outputs} />
          </div>
        ) : (
          !error && <Text c="dimmed">{t(status === "skipped" ? "skipped" : "noValues")}</Text>
        )}
      </div>
    </details>
  );
}

/** Values are kept as JSON, and may be cut short. A statement or a body reads better without its backslashes. */
const unescaped = (json: string) =>
  json.startsWith('"') ? json.replace(/\\(["\\n])/g, (_, sign) => (sign === "n" ? "\n" : sign)) : json;

export function ValueList({ label, values }: { label: string; values: ShownValue[] }) {
  if (!values.length) return null;
  return (
    <div>
      <Text c="dimmed" size="xs" fw={500} mb={4}>
        {label}
      </Text>
      <dl className={classes.values}>
        {values.map(({ name, text }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a name can come twice, and the list never changes
          <div key={index}>
            <dt>{name}</dt>
            <dd>{unescaped(text)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
