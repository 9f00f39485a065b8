export type FieldType =
  | "text"
  | "long-text"
  | "integer"
  | "number"
  | "money"
  | "boolean"
  | "date"
  | "choice"
  | "person"
  | "people"
  | "list"
  | "object"
  /** The model does not say what it expects: the API takes any JSON, and the page takes text. */
  | "any";

/** Plain data, so that it can be sent to the browser. */
export interface Field {
  name: string;
  label: string;
  type: FieldType;
  required: boolean;
  editable: boolean;
  /** A choice's only values; suggestions for any other type. */
  options?: { value: string; label: string }[];
  initial?: string;
  currency?: string;
  min?: string;
  max?: string;
  minLength?: string;
  maxLength?: string;
  /** A step's own answer, which never comes from an earlier step or round. */
  isAnswer?: boolean;
  /** An object's parts. */
  fields?: Field[];
}

/** The variable through which a model without `nextSeqId` hears yes or no. */
export interface Outcome {
  variable: string;
  approved: boolean | string | number;
  rejected: boolean | string | number;
}

export interface FieldProblem {
  /** Dotted for the parts of an object. */
  field: string;
  problem:
    | "unknown"
    | "required"
    | "not-text"
    | "not-integer"
    | "not-number"
    | "not-boolean"
    | "not-date"
    | "not-option"
    | "not-list"
    | "not-object"
    | "too-precise"
    | "too-small"
    | "too-big"
    | "too-short"
    | "too-long";
  limit: string;
}
