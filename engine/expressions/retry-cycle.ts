import { toDate } from "./calendar.ts";
import { cannotBe, type Operand, toText } from "./operand.ts";

export interface RetryCycle {
  /** In all, the first included. */
  attempts?: number;
  /** The waits between them. The last one repeats. */
  waits: string[];
}

/** `R5/PT7M` is five attempts, seven minutes apart. `PT1M,PT1H` is three, with those waits between them. */
export function toRetryCycle(operand: Operand): RetryCycle {
  const text = toText(operand).trim();
  const [, count, wait] = /^R(\d{1,9})\/(.*)$/.exec(text) ?? [];
  const waits = (wait === undefined ? text.split(",") : [wait]).map((each) => each.trim());
  const attempts = count === undefined ? waits.length + 1 : Number(count);
  if (!attempts || !waits.every((each) => each.startsWith("P"))) cannotBe("a retry cycle such as R5/PT7M", operand);
  for (const each of waits) toDate(each, { now: new Date(), timeZone: "UTC" });
  return { attempts, waits };
}
