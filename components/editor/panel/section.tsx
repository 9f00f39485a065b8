import { Checkbox, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { NameInput } from "../../logic-flows/code-input.tsx";
import type { Part } from "../canvas/moddle.ts";
import { settingOf, type Writer } from "../canvas/writer.ts";
import classes from "../editor.module.css";

/** `part` is the selected element as the file has it. */
export interface SectionProps {
  writer: Writer;
  part: Part;
}

/** `open` is only how it begins. */
export function Section({ title, open = true, children }: { title: string; open?: boolean; children: ReactNode }) {
  const [isOpen, setOpen] = useState(open);
  return (
    <details className={classes.section} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <Stack gap="sm">{children}</Stack>}
    </details>
  );
}

interface SettingProps extends SectionProps {
  /** That of a vendor's attribute. */
  name: string;
  label: string;
  description?: string;
}

export function Setting({ writer, part, name, ...input }: SettingProps & { placeholder?: string }) {
  return (
    <NameInput
      {...input}
      value={settingOf(part, name)}
      onChange={(value) => writer.setSettings(part, { [name]: value })}
    />
  );
}

export function Switch({ writer, part, name, ...input }: SettingProps) {
  return (
    <Checkbox
      {...input}
      checked={settingOf(part, name) === "true"}
      onChange={({ target }) => writer.setSettings(part, { [name]: target.checked ? "true" : "" })}
    />
  );
}
