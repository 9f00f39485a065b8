import { ActionIcon, Button, Menu, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconPlus, IconTrash } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type DragEvent, useRef, useState } from "react";
import { reordered } from "@/authoring/cards/edits.ts";
import { type FormField, hasSetting, needsOf, tryForm } from "@/authoring/cards/form.ts";
import { renamedIn, withColumnRenamed, withField } from "@/authoring/cards/references.ts";
import { columnTypes, formTypes } from "@/engine/forms/declaration.ts";
import { Dialog } from "../../common/dialog.tsx";
import { Tag } from "../../common/tag.tsx";
import { useWords } from "../../common/use-words.ts";
import { inputs } from "../../forms/inputs/index.ts";
import { FieldSettings } from "./field-settings.tsx";
import classes from "./form.module.css";
import { summableIn, useNewField } from "./use-new-field.ts";

export interface FieldListProps {
  fields: FormField[];
  onChange(fields: FormField[]): void;
  /** Fields that come first on the same form, and are edited elsewhere. */
  leading?: FormField[];
  isColumns?: boolean;
  /** For a name that is used outside this list too. For columns, "" deletes. */
  onRename?(from: string, to: string): void;
  /** What else uses a field, in words. */
  usersOf?(name: string): string[];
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
  onRename,
  usersOf,
  otherNames = [],
  demanded,
}: FieldListProps) {
  const t = useTranslations("builder.form");
  const { list } = useWords();
  const newField = useNewField();
  const [opened, setOpened] = useState<{ name: string; isNew?: boolean }>();
  const [doomed, setDoomed] = useState<FormField>();
  const [said, setSaid] = useState({ text: "", isRefusal: false });
  const dragged = useRef<number>(undefined);
  const adder = useRef<HTMLButtonElement>(null);
  const { faults } = tryForm([...leading, ...fields]);

  const usedBy = ({ name }: FormField) => [
    ...fields.filter((field) => needsOf(field).includes(name)).map(({ label }) => label),
    ...(usersOf?.(name) ?? []),
  ];
  const remove = ({ name }: FormField) => {
    setDoomed(undefined);
    if (isColumns) onRename?.(name, "");
    else onChange(renamedIn(fields, name, ""));
    adder.current?.focus();
  };
  const move = (from: number, to: number) => {
    const field = fields[from];
    if (!field || !fields[to]) return;
    const next = reordered(fields, from, to);
    for (const [index, each] of next.entries()) {
      const source = next.slice(index + 1).find(({ name }) => needsOf(each).includes(name));
      if (source)
        return setSaid({ text: t("mustFollow", { field: each.label, source: source.label }), isRefusal: true });
    }
    setSaid({ text: t("moved", { field: field.label, position: to + 1, count: fields.length }), isRefusal: false });
    onChange(next);
  };
  const dropping = (index: number) => ({
    onDragOver: (event: DragEvent) => dragged.current !== undefined && event.preventDefault(),
    onDrop: () => dragged.current !== undefined && move(dragged.current, index),
  });
  const dragging = (index: number) => ({
    draggable: true,
    onDragStart(event: DragEvent) {
      event.dataTransfer.setData("application/x-field", "");
      dragged.current = index;
    },
    onDragEnd() {
      dragged.current = undefined;
    },
  });

  return (
    <div className={classes.list}>
      {fields.length > 0 && (
        <ol>
          {fields.map((field, index) => {
            const { name, label, type } = field;
            const { Icon } = inputs[type];
            const isOpen = opened?.name === name;
            const tools = [
              {
                text: t("up", { field: label }),
                Sign: IconArrowUp,
                isIdle: index === 0,
                act: () => move(index, index - 1),
              },
              {
                text: t("down", { field: label }),
                Sign: IconArrowDown,
                isIdle: index === fields.length - 1,
                act: () => move(index, index + 1),
              },
              {
                text: t("delete", { field: label }),
                Sign: IconTrash,
                isIdle: false,
                act: () => (usedBy(field).length ? setDoomed(field) : remove(field)),
              },
            ];
            return (
              <li key={name} data-open={isOpen || undefined} {...dropping(index)}>
                <div className={classes.row} {...dragging(index)}>
                  <UnstyledButton
                    className={classes.opener}
                    aria-expanded={isOpen}
                    onClick={() => setOpened(isOpen ? undefined : { name })}
                  >
                    <Icon size={18} stroke={1.6} />
                    <span className={classes.label}>{label.trim() || t("unlabelled")}</span>
                    {faults.has(name) && <Tag tone="red">{t("unfinished")}</Tag>}
                    {field.when && !faults.has(name) && <Tag tone="grey">{t("conditional")}</Tag>}
                  </UnstyledButton>
                  {/* Never `disabled`, which would drop the focus of someone who moves a field to the top. */}
                  {tools.map(({ text, Sign, isIdle, act }) => (
                    <ActionIcon
                      key={Sign.displayName}
                      variant="subtle"
                      color="gray"
                      aria-label={text}
                      aria-disabled={isIdle}
                      onClick={act}
                    >
                      <Sign size={16} />
                    </ActionIcon>
                  ))}
                </div>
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
                      if (onRename) onRename(name, to);
                      else onChange(renamedIn(fields, name, to));
                    }}
                  >
                    {field.columns && (
                      <FieldList
                        isColumns
                        fields={field.columns}
                        onChange={(columns) => onChange(fields.with(index, { ...field, columns }))}
                        onRename={(from, to) => onChange(withColumnRenamed(fields, name, from, to))}
                        usersOf={(column) =>
                          fields.filter((each) => each.of === name && each.column === column).map((each) => each.label)
                        }
                      />
                    )}
                  </FieldSettings>
                )}
              </li>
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
      <Menu
        position="bottom-start"
        shadow="md"
        returnFocus={!opened?.isNew}
        onOpen={() => setOpened(opened && { name: opened.name })}
      >
        <Menu.Target>
          <Button
            ref={adder}
            variant="light"
            leftSection={<IconPlus size={16} />}
            disabled={fields.length >= (isColumns ? 20 : 200)}
          >
            {t(isColumns ? "addColumn" : "add")}
          </Button>
        </Menu.Target>
        <Menu.Dropdown className={classes.types}>
          {(isColumns ? columnTypes : formTypes).map((type) => {
            const { Icon } = inputs[type];
            const add = () => {
              const field = newField(type, fields);
              setOpened({ name: field.name, isNew: true });
              onChange([...fields, field]);
            };
            return (
              <Menu.Item
                key={type}
                leftSection={<Icon size={18} stroke={1.6} />}
                disabled={hasSetting({ type }, "column") && !summableIn(fields).length}
                onClick={add}
              >
                {t(`types.${type}`)}
              </Menu.Item>
            );
          })}
        </Menu.Dropdown>
      </Menu>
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
}
