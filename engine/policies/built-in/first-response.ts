import { z } from "zod";
import type { BuiltInPolicy } from "../capabilities.ts";

export const firstResponse = {
  name: "first-response",
  title: { en: "First response", "zh-CN": "首票决定" },
  description: { en: "The first vote decides, yes or no.", "zh-CN": "第一个表态的人决定结果，无论同意或拒绝。" },
  settings: z.strictObject({}),
  capabilities: { firstVoteDecides: true, isPlainForOne: () => true },
  decide: (_, { approved, rejected }) => ({
    verdict: approved ? "accept" : rejected ? "reject" : "wait",
    progress: { approved, needed: 1 },
    explanation: [{ key: "firstResponse", values: {} }],
  }),
} as const satisfies BuiltInPolicy<object>;
