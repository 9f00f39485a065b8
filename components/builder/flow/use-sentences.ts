import type { Design } from "@/authoring/cards/design.ts";
import { useDraftChoices, useDraftNames } from "../use-lookups.ts";
import { useCardSentences } from "./use-card-sentences.ts";

/** How the open draft's cards and branches read. */
export const useSentences = (design: Design) => useCardSentences(design, useDraftNames(), useDraftChoices());
