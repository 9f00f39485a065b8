import { plainText } from "./plain.ts";

type Text = string | false | undefined;

/** One thing that can be said of a subject. `value` decides whether it has changed, and `text` only shows it. */
export interface Fact {
  key: string;
  /** Pairs it with one of the other version, where no key does. */
  alias?: string;
  /** The id of the sequence flow that it is about. */
  at?: string;
  label: string;
  value: string;
  /** Not worth saying of something that is new. */
  isDefault?: boolean;
  /** Its value is a list of names, and it has changed only if those that stayed are in another order. */
  isOrder?: boolean;
  /** Its value is a field's variable name. */
  isVariable?: boolean;
  /** The keys of the subjects that come next. */
  leadsTo?: string[];
  text(): Text | Promise<Text>;
}

/** A step, a field or the process itself. */
export interface Subject {
  key: string;
  alias?: string;
  /** The id of the element that it is, or that asks for it. */
  at?: string;
  /** A field's name. */
  variable?: string;
  kind: string;
  name: string;
  facts: Fact[];
}

export function fact(label: string, value: unknown, text: Fact["text"], key = label): Fact {
  return { key, label, value: plainText(value), text };
}

export const textFact = (label: string, text: string | undefined) => fact(label, text, () => text);
