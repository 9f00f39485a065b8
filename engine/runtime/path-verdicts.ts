import { decode, encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import type { Carried, Token } from "./state.ts";

// A token carries the verdicts on its own path: each policy's `nextSeqId`, and the variable that holds a rejection. They
// hide the shared variables, which a parallel step may overwrite. Replaced ones stay, so that a join can tell which of
// its other branches' verdicts are outdated.

type Source = Pick<Carried, "step" | "round" | "verdict">;

export function carry(token: Token, { step, round, verdict }: Source, name: string, value: TypedValue): void {
  replace(token, name);
  token.carried = [...(token.carried ?? []), { step, round, verdict, name, value: encode(value) }];
}

/** For a path that leaves an open round: it must not read an earlier step's `nextSeqId` as this one's. */
export function carryNoVerdict(token: Token, { step, number }: { step: string; number: number }): void {
  carry(token, { step, round: number, verdict: null }, "nextSeqId", { type: "String", value: "" });
}

export function replace(token: Token, name: string): void {
  const marked = (carried: Carried[] | undefined) =>
    carried?.map((each): Carried => (each.name === name ? { ...each, replaced: true } : each));
  token.carried = marked(token.carried);
  token.gathered = marked(token.gathered);
}

/** A verdict that any branch has replaced is replaced. */
export function joined(...branches: (Carried[] | undefined)[]): Carried[] | undefined {
  const merged = new Map<string, Carried>();
  for (const each of branches.flatMap((carried) => carried ?? [])) {
    const kept = merged.get(keyOf(each));
    if (!kept || rank(each) > rank(kept)) merged.set(keyOf(each), each);
  }
  return merged.size ? [...merged.values()] : undefined;
}

/** Those of `now` that were already there `before`. */
export function alsoIn(before: Carried[] | undefined, now: Carried[] | undefined): Carried[] | undefined {
  const keys = new Set(before?.map(keyOf));
  return before && now?.filter((each) => keys.has(keyOf(each)));
}

const keyOf = ({ step, round, name }: Carried) => `${step} ${round} ${name}`;

/** Within a round, a verdict outranks the lack of one. */
const rank = ({ verdict, replaced }: Carried) => (verdict ? 2 : 0) + (replaced ? 1 : 0);

/** What a token has from before it, and from the paths that ended inside it. */
export const carriedBy = ({ carried, gathered }: Token) => (gathered ? joined(carried, gathered) : carried);

/** Of joined branches' verdicts a rejection wins, whoever was last, and then a step that never decided. */
export function standing(token: Token, name: string): Carried | undefined {
  const left = carriedBy(token)?.filter((each) => each.name === name && !each.replaced);
  const first = (wanted: Carried["verdict"]) => left?.find(({ verdict }) => verdict === wanted);
  return first("rejected") ?? first(null) ?? left?.at(-1);
}

export function carriedValue(token: Token, name: string): TypedValue | undefined {
  const carried = standing(token, name);
  return carried && decode(carried.value);
}
