import { Anchor, Table, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef } from "react";
import type { Subject } from "@/authoring/cards/subjects.ts";
import { Section } from "../section.tsx";

type TextBox = HTMLInputElement | HTMLTextAreaElement;

/** A component's inputs, and below them the values that it can read. Pressing one writes it where the cursor was. */
export function Insertable({
  subjects,
  isScript,
  children,
}: {
  subjects: Subject[];
  isScript: boolean;
  children: ReactNode;
}) {
  const t = useTranslations("builder.panel");
  const form = useRef<HTMLDivElement>(null);
  const lastFocused = useRef<TextBox>(null);
  const boxes = () => [...(form.current?.querySelectorAll<TextBox>("[data-takes-values]") ?? [])];
  const codeFor = (name: string, box?: TextBox) =>
    (box ? box.dataset.takesValues === "script" : isScript) ? name : `\${${name}}`;
  const insert = (name: string) => {
    const box = boxes().find((each) => each === lastFocused.current) ?? boxes()[0];
    if (!box) return;
    const end = box.value.length;
    const [from, to] = box === lastFocused.current ? [box.selectionStart ?? end, box.selectionEnd ?? end] : [end, end];
    box.focus();
    box.setRangeText(codeFor(name, box), from, to, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return (
    <>
      <div
        ref={form}
        onFocusCapture={({ target }) => {
          lastFocused.current = boxes().find((each) => each === (target as Element)) ?? lastFocused.current;
        }}
      >
        {children}
      </div>
      {subjects.length > 0 && (
        <Section title={t("readable")} opens>
          <Text c="dimmed" size="xs" mb={4}>
            {t("readableHelp")}
          </Text>
          <Table withRowBorders={false} verticalSpacing={2} horizontalSpacing={0}>
            <Table.Tbody>
              {subjects.flatMap(({ name, label, columns = [] }) => [
                <Table.Tr key={name}>
                  <Table.Td>
                    <Anchor
                      component="button"
                      type="button"
                      ta="start"
                      aria-label={t("insert", { label })}
                      onClick={() => insert(name)}
                    >
                      {label}
                    </Anchor>
                  </Table.Td>
                  <Code>{codeFor(name)}</Code>
                </Table.Tr>,
                // Only a script can go through the lines.
                ...(isScript ? columns : []).map((column) => (
                  <Table.Tr key={`${name}.${column.name}`}>
                    <Table.Td pl="md">{column.label}</Table.Td>
                    <Code>{`${name}[0].${column.name}`}</Code>
                  </Table.Tr>
                )),
              ])}
            </Table.Tbody>
          </Table>
        </Section>
      )}
    </>
  );
}

const Code = ({ children }: { children: string }) => (
  <Table.Td ff="monospace" fz={12} c="dimmed" style={{ userSelect: "all", overflowWrap: "anywhere" }}>
    {children}
  </Table.Td>
);
