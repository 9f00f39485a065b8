import { z } from "zod";
import type { Policy } from "../policy.ts";
import { threshold } from "../threshold.ts";

export const allPass: Policy<object> = {
  name: "all-pass",
  title: { en: "All pass", "zh-CN": "全票通过" },
  description: { en: "Everyone must approve.", "zh-CN": "所有人都须同意。" },
  settings: z.strictObject({}),
  decide: (_, tally) => threshold(tally, tally.seats),
};
