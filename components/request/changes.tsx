import { Stack, Text, VisuallyHidden } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type LineChange, lineChanges } from "@/common/line-changes.ts";
import type { Shown } from "@/engine/forms/shown.ts";
import type { Change } from "@/server/requests/views/changes.ts";
import { Tag } from "../common/tag.tsx";
import tables from "./lines.module.css";
import classes from "./request.module.css";
import { ColumnHeads, Value, Values } from "./values.tsx";

/** A table that was emptied or first filled has no lines on one side. */
function linesIn(value: Shown) {
  if (value.kind === "lines") return value.more ? undefined : value.lines;
  return value.kind === "empty" ? [] : undefined;
}

export function Changes({ changes }: { changes: Change[] }) {
  const t = useTranslations("request.changes");
  return (
    <Stack gap="sm">
      {changes.map(({ name, label, before, after }) => {
        const [was, now] = [linesIn(before), linesIn(after)];
        return (
          <div key={name}>
            <Text fw={500} mb={4}>
              {label}
            </Text>
            {was && now && was.length + now.length > 0 ? (
              <ChangedLines label={label} lines={lineChanges(was, now)} />
            ) : (
              <div className={classes.change}>
                <Values fields={[{ name, label: t("before"), value: before }]} />
                <Values fields={[{ name, label: t("after"), value: after }]} />
              </div>
            )}
          </div>
        );
      })}
    </Stack>
  );
}

/** In a longer table, the lines that are as they were would hide the others. They are all in the request's details. */
const mostSame = 5;
const tones = { changed: "amber", added: "green", removed: "red" } as const;

function ChangedLines({ label, lines }: { label: string; lines: LineChange[] }) {
  const t = useTranslations("request.changes");
  const same = lines.filter(({ kind }) => kind === "same").length;
  if (same === lines.length) return <Text c="dimmed">{t("reordered")}</Text>;
  const shown = same > mostSame ? lines.filter(({ kind }) => kind !== "same") : lines;
  return (
    <>
      <div className={tables.frame} style={{ marginTop: 0 }}>
        <table className={tables.lines} aria-label={label}>
          <thead>
            <tr>
              <th scope="col">{t("column")}</th>
              <ColumnHeads lines={shown.map(({ cells }) => cells)} />
            </tr>
          </thead>
          <tbody>
            {shown.map(({ kind, cells }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the lines have no identity but their place
              <tr key={index} data-change={kind}>
                <td className={tables.change}>{kind !== "same" && <Tag tone={tones[kind]}>{t(kind)}</Tag>}</td>
                {cells.map(({ name, label, value, before }) => (
                  <td
                    key={name}
                    data-label={label}
                    data-kind={value.kind === "empty" && before ? before.kind : value.kind}
                    data-changed={before && ""}
                  >
                    <Cell value={value} before={before} isRemoved={kind === "removed"} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {same > mostSame && (
        <Text c="dimmed" fz={13} mt={4}>
          {t("unchanged", { count: same })}
        </Text>
      )}
    </>
  );
}

function Cell({ value, before, isRemoved }: { value: Shown; before?: Shown; isRemoved: boolean }) {
  const t = useTranslations("request.changes");
  const now = <Value value={value} />;
  if (isRemoved) return <del>{now}</del>;
  if (!before) return now;
  // Screen readers do not announce `del` and `ins`.
  return (
    <div>
      <VisuallyHidden>{t("before")} </VisuallyHidden>
      <del>
        <Value value={before} />
      </del>
      <VisuallyHidden> {t("after")} </VisuallyHidden>
      <ins>{now}</ins>
    </div>
  );
}
