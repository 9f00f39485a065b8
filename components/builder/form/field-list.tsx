import { Button, Menu, Text, VisuallyHidden } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useRef, useState } from "react";
import { reordered } from "@/authoring/cards/edits.ts";
import { type FormField, hasSetting, needsOf, tryForm } from "@/authoring/cards/form.ts";
import { withField } from "@/authoring/cards/references.ts";
import type { Path } from "@/authoring/references/reference.ts";
import { columnTypes, formTypes } from "@/engine/forms/declaration.ts";
import type { DeclaredType } from "@/engine/forms/types/index.ts";
import { Dialog } from "../../common/dialog.tsx";
import { useWords } from "../../common/use-words.ts";
import { inputs } from "../../forms/inputs/index.ts";
import { type Dragged, Dragging, DropZone } from "./dragging.tsx";
import { FieldRow } from "./field-row.tsx";
import { FieldSettings } from "./field-settings.tsx";
import classes from "./form.module.css";
import { Palette } from "./palette.tsx";
import { summableIn, useNewField } from "./use-new-field.ts";

export interface FieldListProps {
  fields: FormField[];
  onChange(fields: FormField[]): void;
  /** Fields that come first on the same form, and are edited elsewhere. */
  leading?: FormField[];
  isColumns?: boolean;
  /** Where there is room beside the list. */
  hasPalette?: boolean;
  /** The path begins in this list. */
  onRename(path: Path, to: string): void;
  /** What uses a field, in words. */
  usersOf(path: Path): string[];
  /** The one to begin with open. */
  opens?: Path;
  /** The names of the process's other variables. */
  otherNames?: string[];
  /** Those that are required whatever they say. */
  demanded?: Set<string>;
}

/** The fields of a form or the columns of a line, to add, set up, reorder and delete. */
export function FieldList({
  fields,
  onChange,
  leading = [],
  isColumns,
  hasPalette,
  onRename,
  usersOf,
  otherNames = [],
  demanded,
  opens = [],
}: FieldListProps) {
  const t = useTranslations("builder.form");
  const { list } = useWords();
  const newField = useNewField();
  const [opened, setOpened] = useState<{ name?: string; isNew?: boolean } | undefined>({ name: opens[0] });
  const [doomed, setDoomed] = useState<FormField>();
  const [said, setSaid] = useState({ text: "", isRefusal: false });
  const adder = useRef<HTMLButtonElement>(null);
  const { faults } = tryForm([...leading, ...fields]);

  const usedBy = ({ name }: FormField) => usersOf([name]);
  const remove = ({ name }: FormField) => {
    setDoomed(undefined);
    onChange(fields.filter((each) => each.name !== name));
    adder.current?.focus();
  };
  const move = (from: number, to: number) => {
    const field = fields[from];
    if (!field || !fields[to] || from === to) return;
    const next = reordered(fields, from, to);
    for (const [index, each] of next.entries()) {
      const source = next.slice(index + 1).find(({ name }) => needsOf(each).includes(name));
      if (source)
        return setSaid({ text: t("mustFollow", { field: each.label, source: source.label }), isRefusal: true });
    }
    setSaid({ text: t("moved", { field: field.label, position: to + 1, count: fields.length }), isRefusal: false });
    onChange(next);
  };
  const types = isColumns ? columnTypes : formTypes;
  const isFull = fields.length >= (isColumns ? 20 : 200);
  const lacksLines = (type: DeclaredType, gap = fields.length) =>
    hasSetting({ type }, "column") && !summableIn(fields.slice(0, gap)).length;
  const add = (type: DeclaredType, gap = fields.length) => {
    if (isFull) return setSaid({ text: t("full"), isRefusal: true });
    if (lacksLines(type, gap)) return setSaid({ text: t("needsLines"), isRefusal: true });
    const field = newField(type, fields.slice(0, gap), fields);
    setSaid({
      text: t("moved", { field: field.label, position: gap + 1, count: fields.length + 1 }),
      isRefusal: false,
    });
    setOpened({ name: field.name, isNew: true });
    onChange(fields.toSpliced(gap, 0, field));
  };
  const drop = ({ type, from }: Dragged, gap: number) =>
    from === undefined ? add(type, gap) : move(from, gap > from ? gap - 1 : gap);

  const listed = (
    <div className={classes.list}>
      {fields.length > 0 && (
        <ol>
          {fields.map((field, index) => {
            const { name } = field;
            const isOpen = opened?.name === name;
            return (
              <FieldRow
                key={name}
                {...{ field, index, isOpen }}
                isLast={index === fields.length - 1}
                isFaulty={faults.has(name)}
                onToggle={() => setOpened(isOpen ? undefined : { name })}
                onMove={(to) => move(index, to)}
                onDelete={() => (usedBy(field).length ? setDoomed(field) : remove(field))}
              >
                {isOpen && (
                  <FieldSettings
                    field={field}
                    isNew={opened.isNew}
                    isDemanded={demanded?.has(name)}
                    earlier={[...leading, ...fields.slice(0, index)]}
                    faults={faults.get(name) ?? []}
                    otherNames={[...otherNames, ...fields.map((each) => each.name)].filter((each) => each !== name)}
                    onChange={(changed) => onChange(withField(fields, changed))}
                    onRename={(to) => {
                      setOpened({ name: to });
                      onRename([name], to);
                    }}
                    onRenameOption={(from, to) => onRename([name, from], to)}
                  >
                    {field.columns && (
                      <FieldList
                        isColumns
                        fields={field.columns}
                        onChange={(columns) => onChange(fields.with(index, { ...field, columns }))}
                        onRename={(path, to) => onRename([name, ...path], to)}
                        usersOf={(path) => usersOf([name, ...path])}
                        opens={opens.slice(1)}
                      />
                    )}
                  </FieldSettings>
                )}
              </FieldRow>
            );
          })}
        </ol>
      )}
      <div role="status">
        {said.isRefusal ? (
          <Text c="var(--amber)" fz={13} mb={8}>
            {said.text}
          </Text>
        ) : (
          <VisuallyHidden>{said.text}</VisuallyHidden>
        )}
      </div>
      <div className={classes.foot}>
        {hasPalette && !fields.length && <Text c="dimmed">{t("dropHere")}</Text>}
        <Menu
          position="bottom-start"
          shadow="md"
          returnFocus={!opened?.isNew}
          onOpen={() => setOpened(opened && { name: opened.name })}
        >
          <Menu.Target>
            <Button ref={adder} variant="light" leftSection={<IconPlus size={16} />} disabled={isFull}>
              {t(isColumns ? "addColumn" : "add")}
            </Button>
          </Menu.Target>
          <Menu.Dropdown className={classes.types}>
            {types.map((type) => {
              const { Icon } = inputs[type];
              return (
                <Menu.Item
                  key={type}
                  leftSection={<Icon size={18} stroke={1.6} />}
                  disabled={lacksLines(type)}
                  onClick={() => add(type)}
                >
                  {t(`types.${type}`)}
                </Menu.Item>
              );
            })}
          </Menu.Dropdown>
        </Menu>
        <DropZone gap={fields.length} part="foot" />
      </div>
      {doomed && (
        <Dialog
          title={t("deleteTitle", { field: doomed.label })}
          confirm={t("deleteAnyway")}
          dangerous
          action={{ isBusy: false, failure: undefined }}
          onConfirm={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          <Text>{t("usedBy", { users: list(usedBy(doomed).map((name) => t("quoted", { name }))) })}</Text>
          <Text c="dimmed">{t("deleteHelp")}</Text>
        </Dialog>
      )}
    </div>
  );
  return (
    <Dragging types={types} onDrop={drop}>
      {hasPalette ? (
        <div className={classes.withPalette}>
          <Palette canAdd={(type) => !isFull && !lacksLines(type)} onAdd={add} />
          {listed}
        </div>
      ) : (
        listed
      )}
    </Dragging>
  );
}
