import type { BuiltInPolicy } from "../capabilities.ts";
import { parseShare, type ShareSettings, shareSettings, votesNeeded } from "../share.ts";
import { listedIn } from "../tally.ts";
import { threshold } from "../threshold.ts";

export const percentage = {
  name: "percentage",
  title: { en: "Percentage", "zh-CN": "按比例通过" },
  description: { en: "A share of the seats must approve.", "zh-CN": "同意人数达到比例即通过。" },
  settings: shareSettings,
  capabilities: { weighs: true, share: (settings) => settings },
  decide({ share, comparison }, tally) {
    const count = tally.weight ?? listedIn(tally);
    return threshold(count, votesNeeded(parseShare(share), comparison, count.seats), tally.weight && "weighed");
  },
} as const satisfies BuiltInPolicy<ShareSettings>;
