import { ActionIcon, Button, Group, Input, Stack, Text } from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useId, useRef } from "react";
import { flushSync } from "react-dom";
import { limits } from "@/engine/base/limits.ts";
import type { Field } from "@/engine/forms/field.ts";
import { type Draft, draftOf, identity } from "../draft.ts";
import classes from "../forms.module.css";

interface LinesProps {
  field: Field;
  lines: Draft[];
  onChange(lines: Draft[]): void;
  error: string | undefined;
  children(line: Draft, index: number, onChange: (line: Draft) => void): ReactNode;
}

export function LinesInput({ field, lines, onChange, error, children }: LinesProps) {
  const t = useTranslations("forms");
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const add = () => {
    flushSync(() => onChange([...lines, draftOf(field.columns ?? [])]));
    list.current?.querySelector<HTMLElement>("fieldset:last-of-type :is(input, select, textarea)")?.focus();
  };
  const remove = (index: number) => {
    flushSync(() => onChange(lines.toSpliced(index, 1)));
    addButton.current?.focus({ preventScroll: true });
  };
  return (
    <Input.Wrapper
      id={id}
      role="group"
      aria-labelledby={`${id}-label`}
      label={field.label}
      labelElement="div"
      withAsterisk={field.required}
      description={field.hint}
      error={error}
    >
      <Stack gap={8} mb={4} ref={list}>
        {lines.map((line, index) => (
          <fieldset key={line[identity]} className={classes.line} aria-label={t("line", { number: index + 1 })}>
            <Group justify="space-between">
              <Text c="dimmed" fz={13}>
                {t("line", { number: index + 1 })}
              </Text>
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={t("removeLine", { number: index + 1 })}
                onClick={() => remove(index)}
              >
                <IconTrash size={16} />
              </ActionIcon>
            </Group>
            <div className={classes.cells}>{children(line, index, (next) => onChange(lines.with(index, next)))}</div>
          </fieldset>
        ))}
        <Button
          ref={addButton}
          variant="default"
          leftSection={<IconPlus size={16} />}
          onClick={add}
          disabled={lines.length >= Number(field.max ?? limits.lines)}
        >
          {t("addLine")}
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
