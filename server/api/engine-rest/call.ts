import type { HonoRequest } from "hono";
import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput } from "../../platform/input.ts";
import type { authenticateEngineCall } from "../authenticate.ts";
import { jsonOf } from "../body.ts";
import { refuseRepeats } from "../query-string.ts";
import { text } from "./fields.ts";

type Caller = Awaited<ReturnType<typeof authenticateEngineCall>>;

interface Arrival {
  signal: AbortSignal;
  /** Passes on a body that has arrived, unless its caller has lost their rights meanwhile. */
  stillAdmitted<Body>(body: Body): Promise<Body>;
}

/** What a route is given: who calls, and checked access to what they sent. */
export type Call = ReturnType<typeof callOf>;

export function callOf(context: Context, caller: Caller, request: HonoRequest, { signal, stillAdmitted }: Arrival) {
  return {
    ...caller,
    context,
    signal,
    line: `${request.method} ${request.path}`,
    param: (name: string) => parsed(name, text(), request.param(name) ?? ""),
    query: <Schema extends z.ZodType>(schema: Schema) => {
      refuseRepeats(request);
      return parseInput(schema, request.query());
    },
    // The Java client sends `null` for no fields.
    body: async <Schema extends z.ZodType>(schema: Schema) =>
      parseInput(schema, jsonOf(await request.arrayBuffer().then(stillAdmitted)) ?? {}),
    form: () =>
      request.raw.formData().then(stillAdmitted, () => {
        throw new Refusal("invalid-input", "The body is not well-formed multipart/form-data.");
      }),
    linksTo: (resource: string, id: string) => [
      { method: "GET", rel: "self", href: new URL(`/engine-rest/${resource}/${id}`, request.url).href },
    ],
  };
}

/** Checks one value, and names it if it is wrong. */
export function parsed<Schema extends z.ZodType>(name: string, schema: Schema, value: unknown): z.output<Schema> {
  const { success, data } = schema.safeParse(value);
  if (success) return data;
  // Only for the message: making a schema for each of many variables would take seconds.
  return parseInput(z.record(z.string(), schema), { [name]: value })[name] as z.output<Schema>;
}
