import { z } from "zod";
import type { BuiltInPolicy } from "../capabilities.ts";
import type { Phrase, Standing } from "../policy.ts";
import { threshold } from "../threshold.ts";

export const designatedPeople = z.array(z.string().trim().min(1)).refine((people) => people.length > 0, {
  message: "nobody is designated, so the step would pass with no vote",
  params: { problem: "nobody-designated" },
});

const phraseKeys = { accept: "designatedApproved", reject: "designatedRejected", wait: "designatedWaiting" };

export const designated = {
  name: "designated",
  title: { en: "Designated", "zh-CN": "指定人通过" },
  description: { en: "Named people decide; other votes are advice.", "zh-CN": "由指定人决定，其他人的意见仅供参考。" },
  settings: z.strictObject({ people: designatedPeople }),
  capabilities: {},
  designated: ({ people }) => people,
  decide(_, tally): Standing & { explanation: Phrase[] } {
    const { verdict, progress } = threshold(tally.designated, tally.designated.seats);
    return { verdict, progress, explanation: [{ key: phraseKeys[verdict], values: {} }] };
  },
} as const satisfies BuiltInPolicy<{ people: string[] }>;
