import { later } from "../../engine/base/clock.ts";
import type { Context } from "../platform/context.ts";

const keptMs = 90 * 86_400_000;

export async function forgetOldNotifications({ sql, clock }: Context): Promise<void> {
  const before = later(clock.now(), -keptMs);
  await sql`delete from notification where at < ${before}::timestamptz`;
  await sql`delete from delivery where due_at is null and failed_at < ${before}::timestamptz`;
}
