import { z } from "zod";
import type { Viewer } from "./access.ts";
import type { Body as ArrivedBody } from "./bodies.ts";
import type { Context } from "./context.ts";

// How a use case is reached over `/api/v1`, and the parts that many routes share. `api/v1` serves and describes them.

export interface HttpCall {
  context: Context;
  viewer: Viewer;
  /** The `{id}` of the path. */
  id: string;
  query: Record<string, string>;
  /** The address that was called. */
  url: string;
}

/** Bodies that are not JSON. The first two reach their use case as `bytes`, and the third only as `file`. */
export type FileBody = "xml" | "spreadsheet" | "file";

export interface Sent {
  bytes: Uint8Array<ArrayBuffer>;
  file: ArrivedBody;
}

interface Described {
  path: string;
  summary: string;
  /** All the parameters that it takes; any other is refused. The use case parses the values. */
  query?: z.ZodObject;
}

export interface Route<Input, Output, Body = unknown, Answer = unknown> extends Described {
  method: "get" | "post" | "put" | "patch" | "delete";
  body?: z.ZodType<Body> | FileBody;
  /** Runs only for a caller who has the use case's right, so what it looks up tells others nothing. */
  input(call: HttpCall & Sent & { body: Body }): Input | Promise<Input>;
  status?: 200 | 201;
  answer: z.ZodType<Answer>;
  present(output: Output, call: HttpCall): NoInfer<Answer>;
  /** The use case does nothing outside the transaction that stores its receipt, so a repeat can be left to fail there. */
  isAtomic?: boolean;
}

/** A GET whose answer is not JSON. */
export interface Download<Input, Output> extends Described {
  input(call: HttpCall): Input | Promise<Input>;
  answer: { type: string; description: string };
  respond(output: Output): Response;
}

export const noInput = () => {};

export const unchanged = <Output>(output: Output) => output;

export const answersNothing = { answer: z.object({}), present: () => ({}) };

export const pageSchema = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().nullable() });

export const pageQuery = z.object({ after: z.string().optional() });

export const tenantQuery = z.object({ tenant: z.string().optional() });
