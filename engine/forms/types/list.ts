import type { Descriptor } from "../descriptor.ts";
import { notList } from "../problem.ts";

/** A collection that the model loops over. Its items may be anything. */
export const list: Descriptor = {
  tests: [],
  read: (given) => (Array.isArray(given) ? given : notList),
};
