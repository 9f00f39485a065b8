import { ActionIcon, Button, Input } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef } from "react";
import { CodeInput, NameInput } from "./code-input.tsx";
import classes from "./flows.module.css";

interface ListProps<Row> {
  label: string;
  description?: ReactNode;
  /** The text of the button that adds a row. */
  add: string;
  error?: string;
  rows: Row[] | undefined;
  onChange(rows: Row[]): void;
}

interface RowListProps<Row> extends ListProps<Row> {
  blank: NoInfer<Row>;
  /** `labelled` names one of the row's inputs for those who cannot see the rows. */
  children(
    row: Row,
    tools: { index: number; set(changes: Partial<Row>): void; labelled(what: string): object },
  ): ReactNode;
}

export function RowList<Row>({
  label,
  description,
  add,
  error,
  rows = [],
  onChange,
  blank,
  children,
}: RowListProps<Row>) {
  const t = useTranslations("flows.rows");
  const adder = useRef<HTMLButtonElement>(null);
  const added = useRef<number>(undefined);
  const focusIfNew = (index: number) => (line: HTMLElement | null) => {
    if (!line || added.current !== index) return;
    added.current = undefined;
    line.querySelector<HTMLElement>("input, textarea")?.focus();
  };
  return (
    <fieldset className={classes.list}>
      <legend>{label}</legend>
      {description && <Input.Description mb={6}>{description}</Input.Description>}
      {rows.map((row, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row is only its place, and its inputs keep no state
        <div key={index} className={classes.line} ref={focusIfNew(index)}>
          <div className={classes.beside}>
            {children(row, {
              index,
              set: (changes) => onChange(rows.with(index, { ...row, ...changes })),
              labelled: (what) => ({
                "aria-label": t("input", { list: label, number: index + 1, what }),
                placeholder: what,
              }),
            })}
          </div>
          <ActionIcon
            variant="subtle"
            color="gray"
            size={36}
            aria-label={t("remove", { list: label, number: index + 1 })}
            onClick={() => {
              onChange(rows.toSpliced(index, 1));
              adder.current?.focus();
            }}
          >
            <IconX size={16} />
          </ActionIcon>
        </div>
      ))}
      <Button
        ref={adder}
        variant="subtle"
        size="compact-sm"
        leftSection={<IconPlus size={14} />}
        onClick={() => {
          added.current = rows.length;
          onChange([...rows, blank]);
        }}
      >
        {add}
      </Button>
      {error && <Input.Error mt={4}>{error}</Input.Error>}
    </fieldset>
  );
}

interface PairListProps extends ListProps<{ name: string; value: string }> {
  /** What a row's name is, such as a variable or a column. */
  named: string;
  path: string;
  errorAt(path: string): string | undefined;
}

export function PairList({ named, path, errorAt, ...list }: PairListProps) {
  const t = useTranslations("flows.rows");
  return (
    <RowList {...list} error={errorAt(path)} blank={{ name: "", value: "" }}>
      {({ name, value }, { index, set, labelled }) => (
        <>
          <NameInput
            {...labelled(named)}
            error={errorAt(`${path}.${index}.name`)}
            value={name}
            onChange={(name) => set({ name })}
          />
          <CodeInput
            {...labelled(t("value"))}
            className={classes.wider}
            error={errorAt(`${path}.${index}.value`)}
            value={value}
            onChange={(value) => set({ value })}
          />
        </>
      )}
    </RowList>
  );
}
