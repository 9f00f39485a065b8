import { decode, encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import type { PathVerdict, Token } from "./state.ts";

// A token carries the verdicts on its own path: each policy's `nextSeqId`, and the variable that holds a rejection. They
// hide the shared variables, which a parallel step may overwrite. Replaced ones stay, so that a join can tell which of
// its other branches' verdicts are outdated.

type Source = Pick<PathVerdict, "step" | "round" | "verdict">;

export function putVerdict(token: Token, { step, round, verdict }: Source, name: string, value: TypedValue): void {
  supersedeVerdicts(token, name);
  token.verdicts = [...(token.verdicts ?? []), { step, round, verdict, name, value: encode(value) }];
}

/** For a path that leaves an open round: it must not read an earlier step's `nextSeqId` as this one's. */
export function putNoVerdict(token: Token, { step, number }: { step: string; number: number }): void {
  putVerdict(token, { step, round: number, verdict: null }, "nextSeqId", { type: "String", value: "" });
}

export function supersedeVerdicts(token: Token, name: string): void {
  const marked = (verdicts: PathVerdict[] | undefined) =>
    verdicts?.map((each): PathVerdict => (each.name === name ? { ...each, replaced: true } : each));
  token.verdicts = marked(token.verdicts);
  token.innerVerdicts = marked(token.innerVerdicts);
}

/** A verdict that any branch has replaced is replaced. */
export function mergeVerdicts(...branches: (PathVerdict[] | undefined)[]): PathVerdict[] | undefined {
  const merged = new Map<string, PathVerdict>();
  for (const each of branches.flatMap((verdicts) => verdicts ?? [])) {
    const kept = merged.get(keyOf(each));
    if (!kept || rank(each) > rank(kept)) merged.set(keyOf(each), each);
  }
  return merged.size ? [...merged.values()] : undefined;
}

/** Those of `now` that were already there `before`. */
export function verdictsAlsoIn(
  before: PathVerdict[] | undefined,
  now: PathVerdict[] | undefined,
): PathVerdict[] | undefined {
  const keys = new Set(before?.map(keyOf));
  return before && now?.filter((each) => keys.has(keyOf(each)));
}

export const isAmong = (verdict: PathVerdict, verdicts: PathVerdict[] = []) =>
  verdicts.some((each) => keyOf(each) === keyOf(verdict));

const keyOf = ({ step, round, name }: PathVerdict) => `${step} ${round} ${name}`;

/** Within a round, a verdict outranks the lack of one. */
const rank = ({ verdict, replaced }: PathVerdict) => (verdict ? 2 : 0) + (replaced ? 1 : 0);

/** What a token has from before it, and from the paths that ended inside it. */
export const verdictsOnPath = ({ verdicts, innerVerdicts }: Token) =>
  innerVerdicts ? mergeVerdicts(verdicts, innerVerdicts) : verdicts;

/** Of joined branches' verdicts a rejection wins, whoever was last, and then a step that never decided. */
export function standingVerdict(token: Token, name: string): PathVerdict | undefined {
  const left = verdictsOnPath(token)?.filter((each) => each.name === name && !each.replaced);
  const first = (wanted: PathVerdict["verdict"]) => left?.find(({ verdict }) => verdict === wanted);
  return first("rejected") ?? first(null) ?? left?.at(-1);
}

export function verdictValue(token: Token, name: string): TypedValue | undefined {
  const verdict = standingVerdict(token, name);
  return verdict && decode(verdict.value);
}
