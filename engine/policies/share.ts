import { z } from "zod";

/** An exact fraction. With doubles, 0.28 × 25 comes out above 7 and asks for an eighth vote. */
export interface Share {
  numerator: bigint;
  denominator: bigint;
}

export type Comparison = "at-least" | "more-than";

const shareProblems = {
  "share-unreadable": "is not a share; write it like 0.6, 60%, 60 or 2/3",
  "share-ambiguous": 'is ambiguous; a bare number above 1 must be whole, or end in "%"',
  "share-zero": "is zero, so the step would pass with no vote",
  "share-too-high": "is more than 100%, so the step could never pass",
};
type ShareProblem = keyof typeof shareProblems;

function readShare(written: string): Share | ShareProblem {
  // NFKC reads the full-width digits and ％ of a Chinese keyboard.
  const text = written.normalize("NFKC").trim();
  const share = fractionOf(text) ?? decimalOf(text);
  if (typeof share === "string") return share;
  if (share.denominator === 0n) return "share-unreadable";
  if (share.numerator === 0n) return "share-zero";
  return share.numerator > share.denominator ? "share-too-high" : share;
}

function fractionOf(text: string): Share | undefined {
  const [, numerator, denominator] = /^(\d{1,20}) *[/⁄] *(\d{1,20})$/.exec(text) ?? [];
  return numerator && denominator ? { numerator: BigInt(numerator), denominator: BigInt(denominator) } : undefined;
}

function decimalOf(text: string): Share | ShareProblem {
  const [, whole = "", decimals = "", percent] = /^(\d{0,20})(?:\.(\d{1,20}))? *(%)?$/.exec(text) ?? [];
  if (!whole && !decimals) return "share-unreadable";
  const numerator = BigInt(whole + decimals);
  const denominator = 10n ** BigInt(decimals.length);
  if (!percent && numerator <= denominator) return { numerator, denominator };
  if (!percent && numerator % denominator !== 0n) return "share-ambiguous";
  return { numerator, denominator: denominator * 100n };
}

export function parseShare(written: string): Share {
  const share = readShare(written);
  if (typeof share === "string") throw new RangeError(`"${written}" ${shareProblems[share]}`);
  return share;
}

export function votesNeeded({ numerator, denominator }: Share, comparison: Comparison, seats: number): number {
  const product = numerator * BigInt(seats);
  const reachedExactly = comparison === "at-least" && product % denominator === 0n;
  return Number(product / denominator) + (reachedExactly ? 0 : 1);
}

/** `0.6` and `60` both read "60%"; a fraction stays a fraction. */
export function formatShare(written: string): string {
  const { numerator, denominator } = parseShare(written);
  if (fractionOf(written.normalize("NFKC").trim())) return `${numerator}/${denominator}`;
  return `${Number(numerator * 100n) / Number(denominator)}%`;
}

/** The fraction that a rounded-up share was probably meant to be: 2 of 3 falls short of 0.67. */
export function fractionMeant(written: string): { numerator: number; denominator: number } | undefined {
  const share = parseShare(written);
  const endsInDecimals = [2n, 4n, 5n, 10n, 20n].some((parts) => (share.numerator * parts) % share.denominator === 0n);
  if (endsInDecimals || written.includes("/")) return undefined;
  for (const denominator of [3n, 6n, 7n, 9n]) {
    const numerator = (share.numerator * denominator) / share.denominator;
    const excess = share.numerator * denominator - numerator * share.denominator;
    const withinRounding = excess > 0n && excess * 200n <= share.denominator * denominator;
    if (withinRounding && numerator > 0n) return { numerator: Number(numerator), denominator: Number(denominator) };
  }
  return undefined;
}

export const shareSettings = z
  .strictObject({ share: z.string(), comparison: z.enum(["at-least", "more-than"]).default("at-least") })
  .superRefine(({ share: written, comparison }, context) => {
    const refuse = (problem: string, message: string) =>
      context.addIssue({ code: "custom", path: ["share"], message, params: { problem } });
    const share = readShare(written);
    if (typeof share === "string") refuse(share, `"${written}" ${shareProblems[share]}`);
    else if (comparison === "more-than" && share.numerator === share.denominator) {
      refuse("share-too-high", "more than 100% can never be reached");
    }
  });

export type ShareSettings = z.infer<typeof shareSettings>;
