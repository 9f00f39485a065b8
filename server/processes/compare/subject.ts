import { plainText } from "./plain.ts";

type Text = string | false | undefined;

/** One thing that can be said of a subject. `value` decides whether it has changed, and `text` only shows it. */
export interface Fact {
  key: string;
  label: string;
  value: string;
  /** Not worth saying of something that is new. */
  isDefault?: boolean;
  /** Its value is a list of names, and it has changed only if those that stayed are in another order. */
  isOrder?: boolean;
  text(): Text | Promise<Text>;
}

/** A step, a field or the process itself. */
export interface Subject {
  key: string;
  kind: string;
  name: string;
  facts: Fact[];
}

export function fact(label: string, value: unknown, text: Fact["text"], key = label): Fact {
  return { key, label, value: plainText(value), text };
}

export const textFact = (label: string, text: string | undefined) => fact(label, text, () => text);
