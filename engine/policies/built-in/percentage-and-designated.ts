import type { z } from "zod";
import type { BuiltInPolicy } from "../capabilities.ts";
import { shareSettings } from "../share.ts";
import { designated, designatedPeople } from "./designated.ts";
import { percentage } from "./percentage.ts";

const settings = shareSettings.safeExtend({ people: designatedPeople });

export const percentageAndDesignated = {
  name: "percentage-and-designated",
  title: { en: "Percentage and designated", "zh-CN": "按比例且指定人通过" },
  description: {
    en: "A share of the list must approve, and so must the named people.",
    "zh-CN": "达到比例，且指定人都同意。",
  },
  settings,
  capabilities: percentage.capabilities,
  designated: ({ people }) => people,
  decide(chosen, tally) {
    const share = percentage.decide(chosen, tally);
    const people = designated.decide(chosen, tally);
    const verdicts = [share.verdict, people.verdict];
    const verdict = verdicts.includes("reject") ? "reject" : verdicts.includes("wait") ? "wait" : "accept";
    const nobodyIsAwaited = verdict === "reject" && people.verdict === "wait";
    const explanation = [...share.explanation, ...(nobodyIsAwaited ? [] : people.explanation)];
    return { verdict, progress: share.progress, explanation };
  },
} as const satisfies BuiltInPolicy<z.infer<typeof settings>>;
