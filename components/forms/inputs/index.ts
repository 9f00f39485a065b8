import {
  IconAlignLeft,
  IconCalendar,
  IconCalendarWeek,
  IconCoin,
  IconDecimal,
  IconLetterCase,
  IconListCheck,
  IconNumber123,
  IconPaperclip,
  IconSum,
  IconTable,
  IconToggleLeft,
  IconUser,
  IconUsers,
  type TablerIcon,
} from "@tabler/icons-react";
import type { Field } from "@/engine/forms/field.ts";
import type { DeclaredType, FieldType } from "@/engine/forms/types/index.ts";
import { booleanInput } from "./boolean.tsx";
import { dateRangeInput } from "./date-range.tsx";
import { filesInput } from "./files.tsx";
import type { FieldInput } from "./input.ts";
import { listInput } from "./list.tsx";
import { peopleInput, personInput } from "./people.tsx";
import { dateInput, longTextInput, oneLineInput } from "./text.tsx";

interface Row {
  /** Null for a computed type and for one with fields inside it, which `FieldGroup` draws itself. */
  input: Pick<FieldInput<unknown>, "entryOf" | "width"> | null;
}

/** Each type's input, and its icon in the builder. */
export const inputs = {
  text: { Icon: IconLetterCase, input: { ...oneLineInput, width: "wide" } },
  "long-text": { Icon: IconAlignLeft, input: longTextInput },
  money: { Icon: IconCoin, input: oneLineInput },
  integer: { Icon: IconNumber123, input: oneLineInput },
  number: { Icon: IconDecimal, input: oneLineInput },
  choice: { Icon: IconListCheck, input: oneLineInput },
  boolean: { Icon: IconToggleLeft, input: booleanInput },
  date: { Icon: IconCalendar, input: dateInput },
  "date-range": { Icon: IconCalendarWeek, input: dateRangeInput },
  person: { Icon: IconUser, input: personInput },
  people: { Icon: IconUsers, input: peopleInput },
  files: { Icon: IconPaperclip, input: filesInput },
  lines: { Icon: IconTable, input: null },
  total: { Icon: IconSum, input: null },
  list: { input: listInput },
  object: { input: null },
  any: { input: oneLineInput },
} satisfies { [Type in FieldType | DeclaredType]: Row & (Type extends DeclaredType ? { Icon: TablerIcon } : unknown) };

/** An input is only ever handed the entries that it made itself, so its caller need not know their type. */
export const inputOf = ({ type }: Field) => (inputs[type].input ?? oneLineInput) as FieldInput<unknown>;
