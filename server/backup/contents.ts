import { z } from "zod";

// What passes from one database to a file or to another database. Values are in PostgreSQL's own text form, which
// loses nothing of any type and is the same on the embedded database and on every server.

export const manifestSchema = z.object({
  /** Of the Countersign that made it. */
  version: z.string(),
  createdAt: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()), rows: z.int() })),
  sequences: z.array(z.object({ name: z.string(), value: z.string(), isUsed: z.boolean() })),
  /** Only the backups of older versions have a `value`. */
  secret: z
    .object({ fingerprint: z.string(), isGenerated: z.boolean().optional(), value: z.string().min(32).optional() })
    .optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export interface Batch {
  table: string;
  /** In the order of the manifest's columns. */
  rows: (string | null)[][];
}

export interface Contents {
  manifest: Manifest;
  /** Throws, at the latest at its end, unless it is whole. */
  batches: AsyncIterable<Batch>;
}

export type Progress = (done: number, total: number) => void;

export const rowCount = ({ tables }: Manifest) => tables.reduce((sum, { rows }) => sum + rows, 0);

export function watched({ manifest, batches }: Contents, progress?: Progress): Contents {
  async function* counted() {
    let done = 0;
    for await (const batch of batches) {
      yield batch;
      done += batch.rows.length;
      progress?.(done, rowCount(manifest));
    }
  }
  return { manifest, batches: counted() };
}
