import type { z } from "zod";
import type { Policy } from "../policy.ts";
import { parseShare, shareSettings, votesNeeded } from "../share.ts";
import { threshold } from "../threshold.ts";

export const percentage = {
  name: "percentage",
  title: { en: "Percentage", "zh-CN": "按比例通过" },
  description: { en: "A share of the seats must approve.", "zh-CN": "同意人数达到比例即通过。" },
  settings: shareSettings,
  decide({ share, comparison }, tally) {
    const count = tally.weight ?? tally;
    return threshold(count, votesNeeded(parseShare(share), comparison, count.seats), tally.weight && "weighed");
  },
} satisfies Policy<z.infer<typeof shareSettings>>;
