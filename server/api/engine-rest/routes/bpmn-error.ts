import { z } from "zod";
import type { Thrown } from "../../../../engine/host.ts";
import { identifier, optional, text } from "../fields.ts";
import { variables } from "../values/read.ts";

/** What user tasks and external tasks throw. */
export const bpmnError = z.object({ errorCode: identifier, errorMessage: optional(text(100_000)), variables });

export const thrownOf = ({ errorCode, errorMessage, variables }: z.output<typeof bpmnError>): Thrown => ({
  code: errorCode,
  message: errorMessage,
  values: variables,
});
