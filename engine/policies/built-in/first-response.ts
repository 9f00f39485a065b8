import { z } from "zod";
import type { Policy } from "../policy.ts";

export const firstResponse: Policy<object> = {
  name: "first-response",
  title: { en: "First response", "zh-CN": "首票决定" },
  description: { en: "The first vote decides, yes or no.", "zh-CN": "第一个表态的人决定结果，无论同意或拒绝。" },
  settings: z.strictObject({}),
  decide: (_, { approved, rejected }) => ({
    verdict: approved ? "accept" : rejected ? "reject" : "wait",
    progress: { approved, needed: 1 },
    explanation: [{ key: "firstResponse", values: {} }],
  }),
};
