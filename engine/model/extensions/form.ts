import { formSchema } from "../../forms/declaration.ts";
import { jsonCodec } from "./codec.ts";

const json = jsonCodec("form", formSchema);

/** `<countersign:form>` on a start event or a user task. */
export const formCodec = {
  ...json,
  write: (fields: object[]) => json.write(fields.length ? { fields } : undefined),
};
