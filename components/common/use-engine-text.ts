import { createContext, use } from "react";
import type { Said } from "@/common/engine-sentences.ts";

export const asWritten = (text: string): Said => ({ text, isWhole: true });

export const EngineTextContext = createContext(asWritten);

/** Gives one of the engine's English sentences in the page's language. */
export const useEngineText = () => use(EngineTextContext);
