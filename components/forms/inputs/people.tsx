import { typeOf } from "@/engine/forms/types/index.ts";
import { type Choice, DirectoryPicker } from "../directory-picker.tsx";
import { captionsOf, type FieldInput, type InputProps, itemsOf } from "./input.ts";

function People(props: InputProps<Choice[]>) {
  const { field, tenant, entry, onChange } = props;
  return (
    <DirectoryPicker
      {...captionsOf(props)}
      kinds={["person"]}
      tenant={tenant}
      single={typeOf(field).holdsPeople === "one"}
      value={entry}
      onChange={onChange}
    />
  );
}

export const peopleInput: FieldInput<Choice[]> = {
  Input: People,
  entryOf: (value, _, person) => itemsOf(value).map(String).map(person),
  sentOf: (chosen) => chosen.map(({ id }) => id),
};

export const personInput: FieldInput<Choice[]> = {
  ...peopleInput,
  sentOf: ([chosen]) => chosen?.id ?? null,
  width: "medium",
};
