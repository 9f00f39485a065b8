import { z } from "zod";

const hash = z.string().regex(/^[0-9a-f]{64}$/);
const signed = z.strictObject({ sequence: z.int(), hash, key: z.base64url().length(43), signature: z.base64url() });

/** Everything about one request that can be checked without the server. It is strict: a reader would believe anything added. */
export const packSchema = z.strictObject({
  format: z.literal("countersign-audit-pack"),
  version: z.literal(1),
  request: z.string(),
  /** Absent while it runs, and if the library ended it. */
  seal: signed.optional(),
  /** The chain as the server held it at `at`. */
  exported: signed.extend({ at: z.string() }),
  /** The number that people know it by, signed with the export's key. Packs of the first release have none. */
  numbered: z.strictObject({ number: z.string().regex(/^\d{1,19}$/), signature: z.base64url() }).optional(),
  events: z.array(z.strictObject({ text: z.string(), hash })),
  /** A value may be taken out, to keep it from the pack's reader. */
  revisions: z.array(
    z.strictObject({ number: z.int(), fields: z.array(z.looseObject({ name: z.string(), text: z.string() })) }),
  ),
  /** The BPMN files of the versions that it ran, in base64. */
  models: z.array(z.strictObject({ definition: z.string(), bytes: z.base64() })),
});

export type Pack = z.output<typeof packSchema>;
