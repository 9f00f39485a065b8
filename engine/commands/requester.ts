import type { Actor } from "../approvals/actor.ts";
import { checkMayRemind, checkMayWithdraw } from "../approvals/rights.ts";
import { later } from "../base/clock.ts";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Run } from "../runtime/run.ts";
import { cancel } from "./cancel.ts";

// What only a request's own requester can do.

export async function withdraw(run: Run, actor: Actor, comment?: string): Promise<void> {
  checkMayWithdraw(run, actor);
  await cancel(run, comment, "withdrawn");
}

export async function remind(run: Run, actor: Actor, comment?: string): Promise<void> {
  const awaited = await checkMayRemind(run, actor);
  const { now } = run.ports;
  const { state } = run.instance;
  const next = state.remindedAt && later(new Date(state.remindedAt), limits.remindEveryMs);
  if (next && next > now) {
    throw new Refusal("too-soon", `You can send the next reminder at ${next.toISOString()}.`, {
      minutes: Math.ceil((+next - +now) / 60_000),
    });
  }
  state.remindedAt = now.toISOString();
  run.record({ type: "reminded", ...awaited, comment });
}
