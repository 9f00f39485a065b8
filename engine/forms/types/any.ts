import { paddingOf } from "../../base/padded-numbers.ts";
import type { Descriptor } from "../descriptor.ts";
import { numberTests } from "../numbers.ts";
import { text } from "./text.ts";

/** The model does not say what it expects: the API takes any JSON, and the page takes text. */
export const any: Descriptor = {
  isUntyped: true,
  tests: [...numberTests, ...text.tests, "yes", "no"],
  read: (given) => paddingOf(given)?.value ?? given,
};
