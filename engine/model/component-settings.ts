import { z } from "zod";
import { limits } from "../base/limits.ts";

// The settings of a logic flow and its components. They are stored as JSON in the model, so a key never changes meaning.

export const componentLimits = {
  /** For a component that sets none. */
  defaultTimeoutMs: 30_000,
  /** Of one call. A flow or a block, which may wait, can have a longer one. */
  timeoutMs: 600_000,
  defaultRows: 1000,
  rows: 10_000,
  /** Of an HTTP response, or of a statement's rows. */
  resultBytes: 1024 * 1024,
  redirects: 5,
  recipients: 100,
  /** Characters of a statement, a script or a body, as written. */
  sourceLength: 100_000,
} as const;

/** Of a data source or a secret. Names come from environment variables too, which know neither case nor dashes. */
export const plainName = (name: string) => name.toLowerCase().replace(/[.-]/g, "_");

const name = z.string().trim().min(1).max(limits.idLength);

/** Text with `${…}` in it. One that is a single `${…}` keeps its value's type: `${5}`, `${now()}`, `${order.lines}`. */
const template = z.string().max(limits.expressionLength);
const filledTemplate = template.trim().min(1);
const longTemplate = z.string().max(componentLimits.sourceLength);

const pairs = z.array(z.strictObject({ name, value: template })).max(100);

const yearMs = 366 * 86_400_000;

/** In `countersign:component` on a subprocess, a transaction or a call activity. */
export const blockSettingsSchema = z.strictObject({
  /** A condition, such as `${amount < 100}`. In a loop it is asked for each instance. */
  skip: filledTemplate.optional(),
  /** In a loop it is for all instances together. */
  timeoutMs: z.int().min(1).max(yearMs).optional(),
});

const common = {
  ...blockSettingsSchema.shape,
  timeoutMs: z.int().min(1).max(componentLimits.timeoutMs).optional(),
  /** Values that only this component sees, by these names. */
  inputs: pairs.default([]),
  /** Variables to set afterwards, in order. They can read `result`. */
  outputs: pairs.default([]),
};

const onDataSource = {
  ...common,
  dataSource: name,
  /** More rows than this are an error. */
  maxRows: z.int().min(1).max(componentLimits.rows).default(componentLimits.defaultRows),
};

export const tableOperations = ["select", "insert", "update", "delete"] as const;
export const filterOperators = ["=", "<>", "<", "<=", ">", ">=", "like", "in", "is null", "is not null"] as const;
export const httpMethods = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

/** Its outputs are the assignments. It has no `result`. */
const assign = z.strictObject({ type: z.literal("assign"), ...common });

/** `result` is `{ rows, row, count }`, where `row` is the first or null. */
const sql = z.strictObject({
  type: z.literal("sql"),
  ...onDataSource,
  /** One statement. Each `${…}` is bound as a parameter. */
  statement: longTemplate.trim().min(1),
});

/** `result` is as for SQL. A write gives the `columns` of the rows that it wrote. */
const table = z
  .strictObject({
    type: z.literal("table"),
    ...onDataSource,
    /** `ledger`, or `finance.ledger`. */
    table: name,
    operation: z.enum(tableOperations),
    /** With none, a select gives all and a write gives no rows. */
    columns: z.array(name).max(100).default([]),
    /** By column, for an insert or an update. */
    values: pairs.default([]),
    /** All must hold. */
    filters: z
      .array(z.strictObject({ column: name, operator: z.enum(filterOperators), value: template.default("") }))
      .max(100)
      .default([]),
    orderBy: z
      .array(z.strictObject({ column: name, descending: z.boolean().default(false) }))
      .max(10)
      .default([]),
  })
  .refine(({ operation, filters }) => operation === "select" || operation === "insert" || filters.length > 0, {
    path: ["filters"],
    error: "An update or a delete needs a filter",
  })
  .refine(({ operation, values }) => operation === "select" || operation === "delete" || values.length > 0, {
    path: ["values"],
    error: "An insert or an update needs a value",
  });

/** `result` is `{ status, headers, body }`. The URL, headers and body can hold `${secret('name')}`. */
const http = z
  .strictObject({
    type: z.literal("http"),
    ...common,
    method: z.enum(httpMethods).default("GET"),
    /** Each `${…}` is percent-encoded. */
    url: filledTemplate,
    headers: pairs.default([]),
    /** The members of a JSON object to send. */
    json: pairs.default([]),
    /** Or else any text. Each `${…}` is escaped as its `Content-Type` needs. */
    body: longTemplate.optional(),
    /** Those that are no failure, besides 2xx. */
    acceptedStatuses: z.array(z.int().min(300).max(599)).max(50).default([]),
  })
  .refine(({ json, body }) => !json.length || !body, { path: ["body"], error: "Give either JSON members or a body" })
  .refine(({ method, json, body }) => method !== "GET" || (!json.length && !body), {
    path: ["method"],
    error: "A GET has no body",
  });

/** JavaScript. `result` is what it gives back. */
const script = z.strictObject({ type: z.literal("script"), ...common, source: longTemplate.trim().min(1) });

/** Recipients are addresses, with commas between them or as a list. It has no `result`. */
const mail = z
  .strictObject({
    type: z.literal("mail"),
    ...common,
    to: filledTemplate,
    cc: template.optional(),
    bcc: template.optional(),
    subject: template.default(""),
    text: longTemplate.optional(),
    /** Each `${…}` is escaped. */
    html: longTemplate.optional(),
  })
  .refine(({ text, html }) => text || html, { path: ["text"], error: "A mail needs a text" });

/** In `countersign:component` on a service task. */
export const componentSettingsSchema = z.discriminatedUnion("type", [assign, sql, table, http, script, mail]);

/** In `countersign:flow` on a process. */
export const flowSettingsSchema = z.strictObject({
  /** Whether its database components commit together, at its end. */
  transactional: z.boolean().default(false),
  timeoutMs: blockSettingsSchema.shape.timeoutMs,
  /** The variables that a synchronous call gives back. Absent, it gives all. */
  outputs: z.array(name).max(100).optional(),
});

export type ComponentSettings = z.output<typeof componentSettingsSchema>;
export type ComponentType = ComponentSettings["type"];
export type BlockSettings = z.output<typeof blockSettingsSchema>;
export type FlowSettings = z.output<typeof flowSettingsSchema>;

export const componentTypes = componentSettingsSchema.options.map(({ shape }) => shape.type.value);

/** A value as JSON text, which ends in `…` where it was cut. */
export interface ShownValue {
  name: string;
  text: string;
}

/** What one run of a component leaves. It is a row and no event, so that its values can be withheld. */
export interface ComponentRun {
  id: string;
  instanceId: string;
  definitionId: string;
  elementId: string;
  /** The visit, as history's `element-entered` names it. Each attempt of a job has a record. */
  tokenId: string;
  type: ComponentType;
  /** `undone` is a database component whose transaction was rolled back. */
  status: "done" | "skipped" | "failed" | "undone";
  startedAt: Date;
  durationMs: number;
  inputs: ShownValue[];
  outputs: ShownValue[];
  /** The message may quote values. */
  error: { code: string; message: string } | null;
}
