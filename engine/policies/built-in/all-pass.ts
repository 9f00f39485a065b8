import { z } from "zod";
import type { BuiltInPolicy } from "../capabilities.ts";
import { threshold } from "../threshold.ts";

export const allPass = {
  name: "all-pass",
  title: { en: "All pass", "zh-CN": "全票通过" },
  description: { en: "Everyone must approve.", "zh-CN": "所有人都须同意。" },
  settings: z.strictObject({}),
  capabilities: { unanimous: true, isPlainForOne: () => true },
  decide: (_, tally) => threshold(tally, tally.seats),
} as const satisfies BuiltInPolicy<object>;
