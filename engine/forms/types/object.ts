import { isMap } from "../../base/value.ts";
import type { Descriptor } from "../descriptor.ts";
import { notObject } from "../problem.ts";

/** A variable whose parts the model reads, as in `order.amount`. */
export const object: Descriptor = {
  isLong: true,
  tests: [],
  // `checkForm` goes on to read its parts.
  read: (given) => (isMap(given) ? given : notObject),
  parts: (value, { fields = [] }) => (isMap(value) ? fields.map((part) => [part, value[part.name] ?? null]) : []),
};
