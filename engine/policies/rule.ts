import { z } from "zod";
import { messageOf, Refusal } from "../base/refusal.ts";
import { faultOf } from "../base/schema-faults.ts";
import { capabilitiesOf, isBuiltIn } from "./built-in/index.ts";
import type { Capabilities } from "./capabilities.ts";
import type { Policy, SeatView, Standing, Tally } from "./policy.ts";
import type { ShareSettings } from "./share.ts";
import { pending } from "./tally.ts";

export interface SettingProblem {
  setting: string;
  /** Names the kind of problem, where there is a translation for it. */
  problem?: string;
  message: string;
}

const people = z.array(z.string());
const seatCount = z.int();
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

/** What a step adds to whichever policy it has. */
export interface Counting {
  weights: { person: string; weight: number }[];
  veto: "anyone" | string[];
  hearEveryone: boolean;
}

const plainCounting: Counting = { weights: [], veto: [], hearEveryone: false };

/** A policy with checked settings. Whatever a plugin returns, no step passes unvoted and none waits on nobody. */
export class Rule {
  readonly policy: Policy;
  readonly settings: unknown;
  readonly counting: Counting;

  constructor(policy: Policy, settings: unknown, counting: Counting = plainCounting) {
    const parsed = policy.settings.safeParse(settings);
    if (!parsed.success) {
      const problems = parsed.error.issues.map(
        (issue): SettingProblem => ({
          setting: String(issue.path[0] ?? ""),
          problem: issue.code === "custom" ? issue.params?.problem : undefined,
          message: faultOf(issue),
        }),
      );
      const reasons = problems.map(({ setting, message }) => (setting ? `${setting}: ${message}` : message)).join("; ");
      throw new Refusal("invalid-policy", `The policy "${policy.name}" cannot be used like this (${reasons}).`, {
        problems,
      });
    }
    if (capabilitiesOf(policy.name).firstVoteDecides && (counting.hearEveryone || counting.veto.length)) {
      const message = "The first response decides, so this step cannot hear everyone or have a veto.";
      throw new Refusal("invalid-policy", message, { problems: [{ setting: "", problem: "first-decides", message }] });
    }
    this.counting = counting;
    this.policy = policy;
    this.settings = parsed.data;
  }

  get capabilities(): Capabilities {
    return capabilitiesOf(this.policy.name);
  }

  get share(): ShareSettings | undefined {
    return this.capabilities.share?.(this.settings);
  }

  get designated(): string[] {
    return this.#ask(() => [...new Set(people.parse(this.policy.designated?.(this.settings) ?? []))]);
  }

  /** Whether it matters who is on the step's list, and who is seated only as designated. To a plugin's it may. */
  get countsListApart(): boolean {
    return this.share !== undefined || !isBuiltIn(this.policy.name);
  }

  get minimumSeats(): number {
    return this.#ask(() => Math.max(1, seatCount.parse(this.policy.minimumSeats?.(this.settings) ?? 1)));
  }

  /** What a seat that is made for this person gets. */
  powersOf(person: string | null): Pick<SeatView, "weight" | "veto"> {
    const { weights, veto } = this.counting;
    const weight = this.capabilities.weighs ? weights.find((each) => each.person === person)?.weight : undefined;
    return { weight: weight ?? 1, veto: veto === "anyone" || veto.some((each) => each === person) };
  }

  decide(tally: Tally, seats: SeatView[]): Standing {
    const result = this.#ask(() => standing.parse(this.policy.decide(this.settings, structuredClone(tally), seats)));
    if (pending(tally) === tally.seats && result.verdict !== "wait")
      throw this.#failure("it decides before anyone has voted");
    const { progress, explanation = [] } = result;
    if (tally.vetoed) return { verdict: "reject", progress, explanation: [{ key: "vetoed", values: {} }] };
    if (this.counting.hearEveryone && pending(tally) > 0 && result.verdict !== "wait") {
      return {
        verdict: "wait",
        progress,
        explanation: [...explanation, { key: "hearsEveryone", values: { pending: pending(tally) } }],
      };
    }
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
