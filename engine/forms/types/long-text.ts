import type { DeclaredDescriptor } from "../descriptor.ts";
import { text } from "./text.ts";

export const longText: DeclaredDescriptor = { ...text, isLong: true };
