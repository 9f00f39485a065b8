/** Why an entry is refused. Pages have a message for each code, under `fieldProblems`; the API answers with `wording`. */
export class Problem {
  readonly code: string;
  /** It follows the field's name, and the limit follows it. */
  readonly wording: string;
  readonly limit: string;

  constructor(code: string, wording: string, limit: string | number = "") {
    this.code = code;
    this.wording = wording;
    this.limit = String(limit);
  }
}

export const missing = new Problem("required", "is required");
export const notList = new Problem("not-list", "must be a list");
export const notObject = new Problem("not-object", "must be an object");
export const tooLong = (most: string | number) => new Problem("too-long", "is longer than", most);
export const tooMany = (most: number) => new Problem("too-many", "has more entries than", most);
