import { Autocomplete, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useId } from "react";
import { typeOf } from "@/engine/forms/types/index.ts";
import { DateInput } from "../../common/date-input.tsx";
import { NumberText } from "../number-input.tsx";
import { captionsOf, type FieldInput, type InputProps, textOf } from "./input.ts";

// The inputs whose entry is the text that was typed. A number stays text, so that it is read exactly.

const controlOf = (props: InputProps<string>) => ({
  ...captionsOf(props),
  value: props.entry,
  onChange: (event: { target: { value: string } }) => props.onChange(event.target.value),
});

function OneLine(props: InputProps<string>) {
  const t = useTranslations("common");
  const suggestions = useId();
  const { field, entry, onChange } = props;
  const { options, currency } = field;
  const { hasOnlyOptions, isNumber, decimals } = typeOf(field);
  if (options && (hasOnlyOptions || options.some(({ value, label }) => label && label !== value)))
    return <NativeSelect {...controlOf(props)} data={[{ value: "", label: t("choose") }, ...options]} />;
  if (options && !isNumber)
    return (
      <Autocomplete {...captionsOf(props)} value={entry} onChange={onChange} data={options.map(({ value }) => value)} />
    );
  if (!isNumber) return <TextInput {...controlOf(props)} />;
  return (
    <>
      <NumberText
        list={options && suggestions}
        {...controlOf(props)}
        onChange={onChange}
        currency={currency}
        decimals={decimals}
        rightSection={currency}
        rightSectionWidth={currency && 52}
      />
      {options && (
        <datalist id={suggestions}>
          {options.map(({ value }) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  );
}

export const oneLineInput: FieldInput<string> = { Input: OneLine, entryOf: (value) => String(value ?? "") };

export const longTextInput: FieldInput<string> = {
  Input: (props) => <Textarea {...controlOf(props)} autosize minRows={3} maxRows={12} />,
  entryOf: oneLineInput.entryOf,
  width: "row",
};

export const dateInput: FieldInput<string> = {
  Input: (props) => <DateInput {...controlOf(props)} onChange={props.onChange} />,
  entryOf: (value) => textOf(value).replace(/^([\d-]{10})T[^?]*$/, "$1"),
};
