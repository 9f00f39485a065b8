import type { DeclaredDescriptor } from "../descriptor.ts";
import { Problem } from "../problem.ts";
import { initial } from "../settings.ts";

export const boolean: DeclaredDescriptor = {
  settings: { initial },
  isColumn: true,
  isYesOrNo: true,
  tests: ["yes", "no"],
  read(given) {
    if (given === true || given === "true") return true;
    if (given === false || given === "false") return false;
    return new Problem("not-boolean", "must be true or false");
  },
};
