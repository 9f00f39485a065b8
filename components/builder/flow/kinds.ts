import {
  IconArrowsSplit,
  IconClipboardCheck,
  IconClock,
  IconGitBranch,
  IconSend,
  IconSubtask,
  IconUserCheck,
} from "@tabler/icons-react";
import type { Card } from "@/authoring/cards/design.ts";
import type { Tone } from "../../common/tag.tsx";
import { componentIcons } from "../../logic-flows/use-component-words.ts";

export const kinds = {
  approval: { Icon: IconUserCheck, tone: "amber" },
  handling: { Icon: IconClipboardCheck, tone: "green" },
  copy: { Icon: IconSend, tone: "blue" },
  condition: { Icon: IconGitBranch, tone: "grey" },
  parallel: { Icon: IconArrowsSplit, tone: "grey" },
  delay: { Icon: IconClock, tone: "grey" },
  call: { Icon: IconSubtask, tone: "grey" },
} satisfies Record<Exclude<Card["kind"], "component">, { Icon: unknown; tone: Tone }>;

export const lookOf = (card: Card) =>
  card.kind === "component" ? { Icon: componentIcons[card.settings.type], tone: "grey" as const } : kinds[card.kind];
