import { z } from "zod";
import { limits } from "../../base/limits.ts";
import type { BuiltInPolicy } from "../capabilities.ts";
import { threshold } from "../threshold.ts";

export const count = {
  name: "count",
  title: { en: "Count", "zh-CN": "按人数通过" },
  description: { en: "A fixed number must approve; 1 is any one.", "zh-CN": "达到固定人数即通过，1 人即或签。" },
  settings: z.strictObject({ count: z.int().min(1).max(limits.instances) }),
  capabilities: { isPlainForOne: (settings) => settings.count === 1 },
  minimumSeats: (settings) => settings.count,
  decide: (settings, tally) => threshold(tally, settings.count),
} as const satisfies BuiltInPolicy<{ count: number }>;
