import type { ZodType } from "zod";
import type { Named } from "../base/named.ts";
import type { Value } from "../base/value.ts";
import type { Field } from "./field.ts";
import type { Problem } from "./problem.ts";
import type { Shown, ShownField } from "./shown.ts";
import type { Attachment } from "./types/files.ts";

// All that the product knows about a field type. Code outside `types/` asks these, and never tests a type's name.

/** What a branch's condition can ask of a value. */
export type Test =
  | "at-least"
  | "above"
  | "at-most"
  | "below"
  | "exactly"
  | "other-than"
  | "is"
  | "is-not"
  | "equals"
  | "differs"
  | "contains"
  | "lacks"
  | "from"
  | "before"
  | "yes"
  | "no"
  | "filled"
  | "empty";

export interface Traits {
  /** What the builder's conditions can ask of it, beside whether it is filled in. */
  tests: Test[];
  /** It can be a factor, be added up, and be held against a threshold. */
  isNumber?: boolean;
  /** How many a number has, where its type alone says so. */
  decimals?: number;
  /** A quantity. A whole number is none, since files also use one as the code of an answer. */
  isAmount?: boolean;
  /** It stays a decimal when it is whole, and is shown and rounded as its currency is. */
  isMoney?: boolean;
  /** Words that someone typed. */
  isText?: boolean;
  isYesOrNo?: boolean;
  isDate?: boolean;
  /** Its value has `days`, by which conditions test it. */
  hasDays?: boolean;
  /** Its options are its only values. For any other type they are suggestions. */
  hasOnlyOptions?: boolean;
  /** Its value is a person's id, or a list of them, so a step can take its approvers from it. */
  holdsPeople?: "one" | "many";
  isAlwaysRequired?: boolean;
  /** Too long for the summary of a request in a list or a mail. */
  isLong?: boolean;
  /** Nothing is known of its value, so it may stand for any other. */
  isUntyped?: boolean;
}

/** How `countersign:form` and the builder declare a field of a type. */
export interface Declaration {
  /** Its keys beside the name, label, hint and condition. They are stored in models, so a key never changes meaning. */
  settings: Record<string, ZodType>;
  /** Whether it can be a column of lines. */
  isColumn: boolean;
  /** It also has `columns`, which are fields themselves. */
  hasColumns?: boolean;
  /** The setting that says how many of something it takes, and the highest that the setting can be. */
  limit?: { setting: "max" | "maxLength"; counts: "characters" | "days" | "files" | "lines"; most: number };
  /** The settings that the builder gives a new field. */
  suggested?: Record<string, string | number>;
}

export interface Showing {
  person(id: string): Named;
  /** Shows a value that is inside this one. */
  part(field: Field, value: Value): ShownField;
}

export interface Descriptor extends Traits {
  /** Makes the stored value from an entry that is not blank. The browser runs it too. */
  read(given: Value, field: Field): Value | Problem;
  /** For an entry that is blank in a way of its own. Null, spaces and an empty list always are. */
  isBlank?(given: Value): boolean;
  /**
   * Pages, mail and exports all word a value from this. Without it, or where it gives nothing because an integration
   * has set a value of another shape, the value is shown by its own shape.
   */
  show?(value: Value, field: Field, showing: Showing): Shown | undefined;
  /** The values inside this one, each with its field. Of a list, those of the first `most` items. */
  parts?(value: Value, field: Field, most?: number): [Field, Value][];
  /** The ids of the people whose names `show` asks for. */
  people?(value: Value): string[];
  /** The uploads that it holds. */
  files?(value: Value): Attachment[];
  /** A pattern, as PostgreSQL reads one, for what its stored JSON holds that nobody sees and search must not find. */
  unsearched?: string;
}

export interface DeclaredDescriptor extends Descriptor, Declaration {}

export interface Declaring {
  earlier: Map<string, Field>;
  isNumber(field: Field): boolean;
  fail(reason: string): void;
}

/** A type that nobody fills in. It resolves to a field of another type, which has a property of this type's name. */
export interface ComputedDescriptor<Settings = object> extends Traits, Declaration {
  resolve(settings: Settings, declaring: Declaring): Pick<Field, "type"> & Partial<Field>;
  /** The earlier fields that it is worked out from. */
  sources(field: Field): string[];
  /** Undefined leaves the field as it is, for where `get` does not know a source. */
  workOut(field: Field, get: (name: string) => Value | undefined): Value | undefined;
}
