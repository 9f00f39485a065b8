import { z } from "zod";
import type { ValueMap } from "../../engine/base/value.ts";
import { formValues, parseInput, typedValues } from "../platform/input.ts";

/** What the runs page sends: the start form as it was filled in, and any other variables as typed JSON. */
export interface Entered {
  form?: z.input<typeof formValues>;
  variables: string;
}

const entering = z.object({ form: formValues.default({}), variables: typedValues });

/** A typed variable takes the place of the field of that name, unless it is null, which would get round "required". */
export function enteredIn(input: Entered): { form: ValueMap; variables: ValueMap } {
  const entered = parseInput(entering, input);
  const typed = Object.entries(entered.variables);
  const variables = Object.fromEntries(
    typed.filter(([name, value]) => value !== null || !Object.hasOwn(entered.form, name)),
  );
  const form = Object.entries(entered.form).filter(([name]) => !Object.hasOwn(variables, name));
  return { form: Object.fromEntries(form), variables };
}
