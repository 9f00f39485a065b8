import { z } from "zod";
import type { Thrown } from "../../../../engine/host.ts";
import type { Call } from "../call.ts";
import { identifier, optional, text } from "../fields.ts";
import { findColumns } from "../query/read.ts";
import type { Table } from "../query/table.ts";
import { variables } from "../values/read.ts";

/** The body with which a user task or an external task throws a BPMN error. */
export const bpmnError = z.object({ errorCode: identifier, errorMessage: optional(text(100_000)), variables });

export const thrownOf = ({ errorCode, errorMessage, variables }: z.output<typeof bpmnError>): Thrown => ({
  code: errorCode,
  message: errorMessage,
  values: variables,
});

/** The long text of a job's or an external task's last failure, or a 204 if it has none. */
export const errorDetailsIn = (table: Table) => async (call: Call) => {
  const { text } = await findColumns<{ text: string | null }>(call, table, call.param("id"), { text: "error_details" });
  const headers = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" };
  return text === null ? undefined : new Response(text, { headers });
};
