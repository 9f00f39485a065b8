import { z } from "zod";
import { messageOf, Refusal } from "../refusal.ts";
import type { Policy, SeatView, Standing, Tally } from "./policy.ts";
import { pending } from "./tally.ts";

export interface SettingProblem {
  setting: string;
  /** Names the kind of problem, where there is a translation for it. */
  problem?: string;
  message: string;
}

const localText = z.union([z.string(), z.object({ en: z.string() }).catchall(z.string())]);
const standing = z.object({
  verdict: z.enum(["accept", "reject", "wait"]),
  progress: z.object({ approved: z.number(), needed: z.number() }).optional(),
  explanation: z
    .array(
      z.union([z.object({ key: z.string(), values: z.record(z.string(), z.number()) }), z.object({ text: localText })]),
    )
    .optional(),
});

/** A policy with checked settings. Whatever a plugin returns, no step passes unvoted and none waits on nobody. */
export class Rule {
  readonly policy: Policy;
  readonly settings: unknown;

  constructor(policy: Policy, settings: unknown) {
    const parsed = policy.settings.safeParse(settings);
    if (!parsed.success) {
      const problems = parsed.error.issues.map(
        (issue): SettingProblem => ({
          setting: String(issue.path[0] ?? ""),
          problem: issue.code === "custom" ? issue.params?.problem : undefined,
          message: issue.message,
        }),
      );
      const reasons = problems.map(({ setting, message }) => (setting ? `${setting}: ${message}` : message)).join("; ");
      throw new Refusal("invalid-policy", `The policy "${policy.name}" cannot be used like this (${reasons}).`, {
        problems,
      });
    }
    this.policy = policy;
    this.settings = parsed.data;
  }

  get designated(): string[] {
    return this.#ask(() => [...new Set(z.array(z.string()).parse(this.policy.designated?.(this.settings) ?? []))]);
  }

  get minimumSeats(): number {
    return this.#ask(() => Math.max(1, z.int().parse(this.policy.minimumSeats?.(this.settings) ?? 1)));
  }

  decide(tally: Tally, seats: SeatView[]): Standing {
    const result = this.#ask(() => standing.parse(this.policy.decide(this.settings, structuredClone(tally), seats)));
    if (pending(tally) === tally.seats && result.verdict !== "wait")
      throw this.#failure("it decides before anyone has voted");
    return result.verdict === "wait" && pending(tally) === 0 ? { ...result, verdict: "reject" } : result;
  }

  #ask<T>(question: () => T): T {
    try {
      return question();
    } catch (error) {
      throw this.#failure(
        error instanceof z.ZodError ? `its answer is malformed: ${z.prettifyError(error)}` : messageOf(error),
      );
    }
  }

  #failure(reason: string): Refusal {
    const policy = this.policy.name;
    return new Refusal("policy-failed", `The policy "${policy}" failed: ${reason}.`, { policy, reason });
  }
}
