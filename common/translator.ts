import type { createTranslator } from "next-intl";
import type { Messages } from "../messages/index.ts";

export type Translator = ReturnType<typeof createTranslator<Messages>>;
