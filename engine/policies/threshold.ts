import type { Count, Standing } from "./policy.ts";
import { pending } from "./tally.ts";

/** Accepts as soon as enough seats approved, and rejects as soon as too few are left to get there. */
export function threshold(count: Count, needed: number, key = "counted"): Required<Standing> {
  const { seats, approved } = count;
  const verdict = approved >= needed ? "accept" : approved + pending(count) < needed ? "reject" : "wait";
  const explanation = [{ key, values: { approved, seats, needed } }];
  return {
    verdict,
    progress: { approved, needed },
    explanation: verdict === "reject" ? [...explanation, { key: "outOfReach", values: {} }] : explanation,
  };
}
