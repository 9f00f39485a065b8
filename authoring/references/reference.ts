import type { Splice } from "../../engine/xml/document.ts";

/** A field, a column of its lines, or an option's value: `["amount"]`, `["items", "price"]`, `["kind", "sick"]`. */
export type Path = string[];

/** One place where a file names a variable or a part of one. */
export interface Reference {
  path: Path;
  /**
   * What `reads` it fails if it is not set, and what `looks-up` gets null. A setting that `lists` it, or a step that
   * `asks` the people in it, can do without.
   */
  role: "declares" | "sets" | "reads" | "looks-up" | "lists" | "asks";
  /** Set where the code cannot be followed beyond `path`. Any of these words may name a part of it. */
  words?: Set<string>;
  isInScript?: boolean;
  /** Where it `sets` a variable to another's value, unchanged. */
  copies?: Holding;
  /** In a form: the field, column or option that holds the reference. */
  within?: { label: string; isRequired?: boolean };
}

/** Gives the new name of the path's last part, "" to take it out of where it is listed, or nothing to leave it. */
export type Visit = (reference: Reference) => string | undefined;

export const keyOf = (path: Path) => JSON.stringify(path);

export function refersTo({ path, words }: Reference, sought: Path): boolean {
  if (!path.every((name, index) => name === sought[index])) return false;
  const rest = sought.slice(path.length);
  return words ? rest.length > 0 && rest.every((name) => words.has(name)) : !rest.length;
}

/** What a piece of code gives: the value at a path, or with `isLine` one of its lines, whose members are columns. */
export interface Holding {
  path: Path;
  isLine?: boolean;
}

/** All variables together are read as a line is. */
export const allVariables: Holding = { path: [], isLine: true };

/** Names that hide variables in some part of a file, with what they hold where that is known. */
export type Locals = ReadonlyMap<string, Holding | undefined>;

/** A reference in code. `spell` gives nothing where a new name would mean something else. */
export interface Mention extends Reference {
  written?: { start: number; end: number; spell(name: string): string | undefined };
}

/** Code is never cut: what reads a deleted field stays, for the checks to point at. */
export function rewritten(code: string, mentions: Mention[], locals: Locals, visit: Visit): string {
  const edits = mentions.flatMap(({ written, ...reference }): Splice | [] => {
    const name = visit(reference);
    if (!name || !written || (reference.path.length === 1 && locals.has(name))) return [];
    const text = written.spell(name);
    return text === undefined ? [] : { ...written, text };
  });
  let [result, copied] = ["", 0];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    if (start < copied) continue;
    result += code.slice(copied, start) + text;
    copied = end;
  }
  return result + code.slice(copied);
}

/** In the marks that the code has already. JUEL and JavaScript escape alike. */
export const quotedLike = (old: string) => (text: string) => {
  const mark = old.startsWith('"') ? '"' : "'";
  return mark + text.replaceAll("\\", "\\\\").replaceAll(mark, `\\${mark}`) + mark;
};

/** For code that cannot be parsed. */
export const unparsed = (code: string): Mention => ({
  path: [],
  role: "looks-up",
  words: new Set(code.match(/[\p{L}\p{N}_$]+/gu)),
});

/** Parsers and walks recurse, so what is nested too deeply for the stack gets `fallback`. */
export function unlessTooDeep<Result>(read: () => Result, fallback: Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return fallback;
    throw error;
  }
}
