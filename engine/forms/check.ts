import { isMap, type Value, type ValueMap } from "../base/value.ts";
import type { Field, FieldProblem } from "./field.ts";
import { holds, isComputed, workOut } from "./formulas.ts";
import { missing, notObject, Problem } from "./problem.ts";
import { typeOf } from "./types/index.ts";

/** What the request holds already. */
export interface Stored {
  /** Whether a field that is left out keeps its value. */
  has(name: string): boolean;
  /** Undefined for a value that the caller does not know. A field that depends on it is then left as it is, and shown. */
  get(name: string): Value | undefined;
}

export interface Checked {
  /** What the submission sets. A field with a problem is null. */
  values: Map<string, Value>;
  problems: (FieldProblem & Pick<Problem, "wording">)[];
  /** The paths of the fields whose condition does not hold. */
  notShown: Set<string>;
}

type Findings = Omit<Checked, "values">;

const unknown = new Problem("unknown", "is an unknown variable here: this form cannot set it");

function note({ problems }: Findings, field: string, { code, wording, limit }: Problem): null {
  problems.push({ field, problem: code, limit, wording });
  return null;
}

const nothingStored: Stored = { has: () => false, get: () => null };

/** The one reading of a form. The browser runs it on every keystroke, and the server on what is finally sent. */
export function checkForm(form: Field[], input: ValueMap, stored = nothingStored): Checked {
  const findings: Findings = { problems: [], notShown: new Set() };
  const editable = form.filter(({ editable }) => editable);
  refuseOthers(editable, input, "", findings);
  return { values: readFields(form, input, "", findings, stored), ...findings };
}

function refuseOthers(fields: Field[], input: ValueMap, prefix: string, findings: Findings): void {
  for (const name of Object.keys(input)) {
    if (!fields.some((field) => field.name === name)) note(findings, prefix + name, unknown);
  }
}

/** A field depends only on earlier ones, so one pass settles them all. */
function readFields(fields: Field[], input: ValueMap, prefix: string, findings: Findings, stored = nothingStored) {
  const values = new Map<string, Value>();
  const now = (name: string) => (values.has(name) ? values.get(name) : stored.get(name));
  for (const field of fields) {
    const { name, when, editable } = field;
    const read = (given: Value | undefined) =>
      values.set(name, readField(field, given ?? null, prefix + name, findings));
    const tested = when && now(when.field);
    if (when && tested !== undefined && !holds(when, tested)) {
      findings.notShown.add(prefix + name);
      if (editable || isComputed(field) || stored.has(name)) values.set(name, null);
    } else if (isComputed(field)) {
      const value = workOut(field, now);
      if (value !== undefined) read(value);
    } else if (editable && Object.hasOwn(input, name)) read(input[name]);
    else if (editable && !stored.has(name)) read(field.initial);
  }
  return values;
}

function readField(field: Field, given: Value, path: string, findings: Findings): Value {
  const fail = (problem: Problem) => note(findings, path, problem);
  if (isBlank(field, given)) return field.required && !isComputed(field) ? fail(missing) : null;
  const value = typeOf(field).read(given, field);
  if (value instanceof Problem) return fail(value);
  const { columns, fields: parts } = field;
  if (parts && isMap(value)) return { ...value, ...Object.fromEntries(readFields(parts, value, `${path}.`, findings)) };
  if (!columns || !Array.isArray(value)) return value;
  // A line that was added and never filled in is no mistake. The others keep their numbers in problems.
  return value.flatMap((line, index) => {
    if (isBlankLine(columns, line)) return [];
    if (!isMap(line)) return [fail(notObject)];
    const prefix = `${path}.${index}.`;
    refuseOthers(columns, line, prefix, findings);
    return [Object.fromEntries(readFields(columns, line, prefix, findings))];
  });
}

export function isBlank(field: Field, given: Value): boolean {
  const { columns } = field;
  if (typeOf(field).isBlank?.(given)) return true;
  if (Array.isArray(given)) return columns ? given.every((line) => isBlankLine(columns, line)) : !given.length;
  return given === null || (typeof given === "string" && !given.trim());
}

/** An input that still holds its default has not been filled in. */
const isBlankLine = (columns: Field[], line: Value) =>
  isMap(line) &&
  Object.entries(line).every(([name, cell]) => {
    const column = columns.find((each) => each.name === name);
    return column && (isBlank(column, cell) || (cell === column.initial && needsMore(columns)));
  });

/** Whether a line of defaults alone would be refused. */
const needsMore = (columns: Field[]) => columns.some(({ required, initial }) => required && initial === undefined);
