import type { HonoRequest } from "hono";
import { z } from "zod";
import { checkedAgainst } from "../../../engine/base/schema-faults.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput } from "../../platform/input.ts";
import type { authenticateEngineCall } from "../authenticate.ts";
import { formOf, jsonOf } from "../body.ts";
import { refuseRepeats } from "../query-string.ts";
import { text } from "./fields.ts";

type Caller = Awaited<ReturnType<typeof authenticateEngineCall>>;

/** What a route is given: who calls, and checked access to what they sent. */
export type Call = ReturnType<typeof callOf>;

export function callOf(context: Context, caller: Caller, request: HonoRequest, bytes: Buffer<ArrayBuffer>) {
  return {
    ...caller,
    context,
    signal: request.raw.signal,
    line: `${request.method} ${request.path}`,
    param: (name: string) => parsed(name, text(), request.param(name) ?? ""),
    query: <Schema extends z.ZodType>(schema: Schema) => {
      refuseRepeats(request);
      return parseInput(schema, request.query());
    },
    // The Java client sends `null` for no fields.
    body: async <Schema extends z.ZodType>(schema: Schema) => parseInput(schema, jsonOf(bytes) ?? {}),
    form: () => formOf(bytes, request.header("content-type") ?? ""),
    linksTo: (resource: string, id: string) => [
      {
        method: "GET",
        rel: "self",
        href: new URL(`/engine-rest/${resource}/${id}`, context.settings.publicUrl ?? request.url).href,
      },
    ],
  };
}

/** Checks one value, and names it if it is wrong. */
export function parsed<Schema extends z.ZodType>(name: string, schema: Schema, value: unknown): z.output<Schema> {
  const { success, data } = checkedAgainst(schema, value);
  if (success) return data;
  // Only for the message: making a schema for each of many variables would take seconds.
  return parseInput(z.record(z.string(), schema), { [name]: value })[name] as z.output<Schema>;
}
