import { Fieldset, Input, Stack } from "@mantine/core";
import { useId } from "react";
import type { Value } from "@/engine/base/value.ts";
import type { Field } from "@/engine/forms/field.ts";
import { isComputed } from "@/engine/forms/formulas.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { useValueText } from "../request/values.tsx";
import { checkDraft, type Draft } from "./draft.ts";
import classes from "./forms.module.css";
import { inputOf } from "./inputs/index.ts";
import { LinesInput } from "./inputs/lines.tsx";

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
  const { values, notShown, problems } = checkDraft(fields, draft);
  // A sum that leaves out an amount which it cannot read would look like the claim's total.
  const isInDoubt = ({ total }: Field) => {
    const columns = fields.find(({ name }) => name === total?.of)?.columns ?? [];
    const summed = [total?.column, ...(columns.find(({ name }) => name === total?.column)?.product ?? [])];
    return problems.some(({ field, problem }) => {
      const [lines, , column] = field.split(".");
      return total && lines === total.of && summed.includes(column) && problem !== "required";
    });
  };
  const contentOf = (field: Field) => {
    const { name, label, columns } = field;
    const path = prefix + name;
    const error = shared.errorAt(path);
    const entry = draft[name] ?? "";
    const change = (next: unknown) => onChange({ ...draft, [name]: next });
    if (isComputed(field))
      return <Computed field={field} value={isInDoubt(field) ? null : (values.get(name) ?? null)} error={error} />;
    if (columns) {
      const lines = entry as Draft[];
      // An empty line counts as none, but what it needs is its cells filled in, and not another line.
      const isBlank = lines.length > 0 && problems.some((each) => each.field === name && each.problem === "required");
      const wanted = isBlank ? columns.filter((each) => each.required).map((each) => `${path}.0.${each.name}`) : [];
      const errorAt = (at: string) => (wanted.includes(at) ? error : shared.errorAt(at));
      return (
        <LinesInput field={field} lines={lines} onChange={change} error={wanted.length ? undefined : error}>
          {(line, index, changeLine) => (
            <FieldGroup
              {...shared}
              errorAt={errorAt}
              fields={columns}
              draft={line}
              onChange={changeLine}
              prefix={`${path}.${index}.`}
            />
          )}
        </LinesInput>
      );
    }
    if (!field.fields) {
      const { Input: Control } = inputOf(field);
      return <Control field={field} entry={entry} onChange={change} tenant={shared.tenant} error={error} />;
    }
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
      <div key={field.name} data-width={inputOf(field).width}>
        {contentOf(field)}
      </div>
    ));
}

function Computed({ field, value, error }: { field: Field; value: Value; error: string | undefined }) {
  const id = useId();
  const textOf = useValueText();
  const { label, hint, currency, total } = field;
  return (
    <Input.Wrapper id={id} label={label} description={hint} error={error} className={total && classes.total}>
      <output id={id} className={classes.computed}>
        {textOf(
          value === null
            ? { kind: "empty" }
            : { kind: "number", digits: String(value), money: Boolean(typeOf(field).isMoney), currency },
        )}
      </output>
    </Input.Wrapper>
  );
}
