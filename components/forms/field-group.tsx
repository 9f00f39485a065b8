import { Fieldset, Input, Stack } from "@mantine/core";
import { useId } from "react";
import type { Value } from "@/engine/base/value.ts";
import type { Field } from "@/engine/forms/field.ts";
import { isComputed } from "@/engine/forms/formulas.ts";
import { useValueText } from "../request/values.tsx";
import { checkDraft, type Draft, type Entry } from "./draft.ts";
import { FieldInput } from "./field-input.tsx";
import classes from "./forms.module.css";
import { LinesInput } from "./lines-input.tsx";

interface GroupProps {
  fields: Field[];
  draft: Draft;
  onChange(draft: Draft): void;
  tenant: string;
  /** The path of the object or line that these are the parts of. */
  prefix: string;
  errorAt(path: string): string | undefined;
}

/** The fields of a form, of an object or of a line that are shown as the draft stands. */
export function FieldGroup({ fields, draft, onChange, prefix, ...shared }: GroupProps) {
  const { values, notShown } = checkDraft(fields, draft);
  const inputOf = (field: Field) => {
    const { name, label, columns } = field;
    const path = prefix + name;
    const error = shared.errorAt(path);
    const entry = draft[name] ?? "";
    const change = (next: Entry) => onChange({ ...draft, [name]: next });
    if (isComputed(field)) return <Computed field={field} value={values.get(name) ?? null} error={error} />;
    if (columns) {
      return (
        <LinesInput field={field} lines={entry as Draft[]} onChange={change} error={error}>
          {(line, index, changeLine) => (
            <FieldGroup {...shared} fields={columns} draft={line} onChange={changeLine} prefix={`${path}.${index}.`} />
          )}
        </LinesInput>
      );
    }
    if (!field.fields)
      return <FieldInput field={field} entry={entry} onChange={change} tenant={shared.tenant} error={error} />;
    return (
      <Fieldset legend={label}>
        <Stack gap="sm">
          <FieldGroup {...shared} fields={field.fields} draft={entry as Draft} onChange={change} prefix={`${path}.`} />
        </Stack>
      </Fieldset>
    );
  };
  return fields
    .filter((field) => (field.editable || isComputed(field)) && !notShown.has(field.name))
    .map((field) => (
      <div key={field.name} data-type={field.type}>
        {inputOf(field)}
      </div>
    ));
}

function Computed({ field, value, error }: { field: Field; value: Value; error: string | undefined }) {
  const id = useId();
  const textOf = useValueText();
  const { label, hint, type, currency, total } = field;
  return (
    <Input.Wrapper id={id} label={label} description={hint} error={error} className={total && classes.total}>
      <output id={id} className={classes.computed}>
        {textOf(
          value === null
            ? { kind: "empty" }
            : { kind: "number", digits: String(value), money: type === "money", currency },
        )}
      </output>
    </Input.Wrapper>
  );
}
