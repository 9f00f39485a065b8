import { createHash, randomUUID } from "node:crypto";
import { z } from "zod";
import { limits } from "../../engine/base/limits.ts";
import { isRefusal, Refusal } from "../../engine/base/refusal.ts";
import type { Attachment } from "../../engine/forms/types/files.ts";
import { requireVisible, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { seesFile } from "./projection.ts";

/** The limits on one person's uploads that are in no request yet. */
const unused = { files: 500, megabytes: 200, keptMs: 24 * 3_600_000 };

const fileName = z
  .string()
  // A right-to-left override would show "fdp.exe" as "exe.pdf".
  .transform((name) => name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "").normalize())
  .pipe(text(255).min(1));

const uploading = z.strictObject({
  name: fileName,
  bytes: z.instanceof(Uint8Array).refine(({ length }) => length > 0, "the file is empty"),
});

export async function uploadFile(
  { sql, clock }: Context,
  viewer: Viewer,
  input: z.input<typeof uploading>,
  receipt?: Receipt<Attachment>,
): Promise<Attachment> {
  const { name, bytes } = parseInput(uploading, input);
  const size = bytes.length;
  if (size > limits.fileBytes) {
    const megabytes = limits.fileBytes / 2 ** 20;
    throw new Refusal("too-large", `A file can have at most ${megabytes} MB.`, { megabytes });
  }
  const { files, megabytes } = unused;
  const [isFull] = await sql`select from upload where root_id is null and uploader = ${viewer.id}
    having count(*) >= ${files} or sum(size) + ${size} > ${megabytes * 2 ** 20}`;
  if (isFull) {
    const message = `Uploads that are in no request yet are limited to ${files} files and ${megabytes} MB for each person.`;
    throw new Refusal("too-many-uploads", message, { files, megabytes });
  }
  const file = { id: randomUUID(), name, size, sha256: createHash("sha256").update(bytes).digest("hex") };
  await sql.batch([
    sql`insert into upload (id, tenant, uploader, name, size, sha256, bytes, created_at)
      values (${file.id}, ${viewer.tenant}, ${viewer.id}, ${name}, ${size}, ${file.sha256}, ${bytes}, ${clock.now()}::timestamptz)`,
    ...(receipt?.alongside(sql, file) ?? []),
  ]);
  return file;
}

/** To anyone who may not see the field that it is in, a file does not exist. */
export async function downloadFile(context: Context, viewer: Viewer, fileId: string) {
  const { sql } = context;
  const id = parseInput(reference, fileId);
  const [place] = await sql<Place[]>`select uploader, root_id as "requestId", field from upload where id = ${id}`;
  const [file] =
    place && (await maySee(context, viewer, id, place))
      ? await sql<{ name: string; bytes: Uint8Array }[]>`select name, bytes from upload where id = ${id}`
      : [];
  if (!file) throw new Refusal("not-found", "There is no such file.");
  return file;
}

type Place = { uploader: string } & ({ requestId: null } | { requestId: string; field: string });

async function maySee(context: Context, viewer: Viewer, id: string, place: Place): Promise<boolean> {
  if (place.requestId === null) return place.uploader === viewer.id;
  try {
    const found = await requireVisible(context, viewer, { requestId: place.requestId });
    return await seesFile(context, found.viewer, id, place);
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

export async function forgetUnusedUploads({ sql, clock }: Context): Promise<void> {
  const before = new Date(clock.now().getTime() - unused.keptMs);
  await sql`delete from upload where root_id is null and created_at < ${before}::timestamptz
    and not exists (select from draft where author_id = uploader and upload.id = any(upload_ids))`;
}
