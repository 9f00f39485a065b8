import { Stack, Text } from "@mantine/core";
import { useFormatter, useLocale, useTranslations } from "next-intl";
import { Fragment } from "react";
import { valueText } from "@/common/value-text.ts";
import type { Shown, ShownField } from "@/engine/forms/shown.ts";
import type { Attachment } from "@/engine/forms/types/files.ts";
import { FileList } from "../forms/file-list.tsx";
import tables from "./lines.module.css";
import { PeopleValue } from "./people-value.tsx";
import classes from "./request.module.css";

/** A value in one line. */
export function useValueText(): (value: Shown) => string {
  return valueText(useTranslations(), useFormatter(), useLocale());
}

export function Values({ fields }: { fields: ShownField[] }) {
  return (
    <dl className={classes.values}>
      {fields.map(({ name, label, value }) => (
        <Fragment key={name}>
          <dt className={value.kind === "lines" ? tables.wide : undefined}>{label}</dt>
          <dd className={value.kind === "lines" ? tables.wide : undefined}>
            <Value value={value} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Value({ value }: { value: Shown }) {
  const t = useTranslations("common");
  const textOf = useValueText();
  const more = "more" in value && value.more > 0 && t("andMore", { count: value.more });
  if (value.kind === "object") return <Values fields={value.fields} />;
  if (value.kind === "files") return <FileList files={value.files} />;
  if (value.kind === "lines")
    return (
      <>
        <Lines lines={value.lines} />
        {more}
      </>
    );
  if (value.kind === "people") return <PeopleValue people={value.people} more={value.more} />;
  if (value.kind === "list" && value.items.some(({ kind }) => kind === "object")) {
    return (
      <Stack>
        {value.items.map((item, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the items have no identity but their place
          <Value key={index} value={item} />
        ))}
        {more}
      </Stack>
    );
  }
  return (
    <Text component="span" fw={value.kind === "number" && value.money ? 600 : undefined} suppressHydrationWarning>
      {textOf(value)}
    </Text>
  );
}

/** A table where there is room for one, and otherwise a card for each line. */
function Lines({ lines }: { lines: ShownField[][] }) {
  return (
    <div className={tables.frame}>
      <table className={tables.lines}>
        <thead>
          <tr>
            <ColumnHeads lines={lines} />
          </tr>
        </thead>
        <tbody>
          {lines.map((cells, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the lines have no identity but their place
            <tr key={index}>
              {cells.map(({ name, label, value }) => (
                <td key={name} data-label={label} data-kind={value.kind}>
                  <Value value={value} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function ColumnHeads({ lines }: { lines: ShownField[][] }) {
  return (lines[0] ?? []).map(({ name, label }, index) => {
    const kinds = lines.map((cells) => cells[index]?.value.kind);
    return (
      <th key={name} scope="col" data-kind={kinds.find((kind) => kind !== "empty") ?? "empty"}>
        {label}
      </th>
    );
  });
}

/** In the order in which they are shown, each once. */
export function filesIn(fields: ShownField[]): Attachment[] {
  const files = fields.flatMap(({ value }) => {
    if (value.kind === "lines") return filesIn(value.lines.flat());
    return value.kind === "files" ? value.files : [];
  });
  return [...new Map(files.map((file) => [file.id, file])).values()];
}
