import type { FieldType } from "./types/index.ts";

/** Plain data, so that it can be sent to the browser. A type's file can add its own settings with `declare module`. */
export interface Field {
  name: string;
  label: string;
  hint?: string;
  type: FieldType;
  required: boolean;
  editable: boolean;
  /** A choice's only values; suggestions for any other type. */
  options?: { value: string; label: string }[];
  initial?: string;
  currency?: string;
  min?: string;
  /** The highest number; or the most days, files or lines. */
  max?: string;
  minLength?: string;
  maxLength?: string;
  /** A step's own answer, which never comes from an earlier step or round. */
  isAnswer?: boolean;
  /** Set on a date that no form declares, and which may well be a moment. */
  isInferred?: boolean;
  /** Set on a number whose form cannot say that it is money, or that has no form, and on text that is read as a number. */
  mayBeMoney?: boolean;
  /** An object's parts. */
  fields?: Field[];
  /** What each of the lines holds. */
  columns?: Field[];
  /** The endings of the file names that it takes, in lower case. */
  accept?: string[];
  /** It is shown, required and stored only while this holds. */
  when?: Condition;
  /** It is the sum of a column of the lines `of`. */
  total?: { of: string; column: string };
  /** It is the product of these fields. */
  product?: string[];
}

/** On an earlier field of the same form or line. */
export interface Condition {
  field: string;
  is?: string[];
  atLeast?: string;
}

/** The variable through which a model without `nextSeqId` hears yes or no. */
export interface Outcome {
  variable: string;
  approved: boolean | string | number;
  rejected: boolean | string | number;
}

export interface FieldProblem {
  /** Dotted for the parts of an object, and for a line's cells: `lines.0.amount`. */
  field: string;
  /** The code of a `Problem`. */
  problem: string;
  limit: string;
}
