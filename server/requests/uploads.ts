import { createHash, randomUUID } from "node:crypto";
import type { TransactionSql } from "postgres";
import { z } from "zod";
import { limits } from "../../engine/base/limits.ts";
import { isRefusal, Refusal } from "../../engine/base/refusal.ts";
import type { Attachment } from "../../engine/forms/types/files.ts";
import { requireVisible, type Viewer } from "../platform/access.ts";
import { type Body, bodyOf, pieceBytes } from "../platform/bodies.ts";
import { Budget } from "../platform/budget.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import { onLane } from "../platform/lanes.ts";
import { nextTurn } from "../platform/pacing.ts";
import type { Receipt } from "../platform/receipts.ts";
import { seesFile } from "./projection.ts";

/** The limits on one person's uploads that are in no request yet. */
const unused = { files: 500, megabytes: 200, keptMs: 24 * 3_600_000 };

const fileName = z
  .string()
  // A right-to-left override would show "fdp.exe" as "exe.pdf".
  .transform((name) => name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "").normalize())
  .pipe(text(255).min(1));

const content = z
  .custom<Uint8Array | Body>((given) => given instanceof Uint8Array || typeof Object(given).pieces === "function")
  .transform((given) => (given instanceof Uint8Array ? bodyOf(given) : given))
  .refine(({ size }) => size > 0, "the file is empty");

const uploading = z.strictObject({ name: fileName, bytes: content });

/** Each keeps a connection while it is stored, and downloads need one too. */
const storing = new Budget(2);

// A file's row has its first bytes, and rows of `upload_piece` the rest, so no more than a piece is ever in memory.

export async function uploadFile(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof uploading>,
  receipt?: Receipt<Attachment>,
): Promise<Attachment> {
  const { sql, clock } = onLane(context, "files");
  const { name, bytes: body } = parseInput(uploading, input);
  const { size } = body;
  if (size > limits.fileBytes) {
    const megabytes = limits.fileBytes / 2 ** 20;
    throw new Refusal("too-large", `A file can have at most ${megabytes} MB.`, { megabytes });
  }
  const file = { id: randomUUID(), name, size, sha256: "" };

  // The embedded database has one connection for all, so there a pause would keep votes waiting.
  const hasOwnConnection = Boolean(context.lanes("files").pools);
  const giveBack = await storing.take(viewer.id, 1);
  await sql
    .begin("isolation level read committed", async (transaction) => {
      // This look only saves writing a file that will be refused.
      await checkShare(transaction, viewer, file);
      const hash = createHash("sha256");
      let start = 0;
      for await (const piece of body.pieces()) {
        if (hasOwnConnection) await nextTurn();
        hash.update(piece);
        // The driver would send bytes as hexadecimal, which takes more memory on the way.
        const bytes = sql`decode(${Buffer.from(piece.buffer, piece.byteOffset, piece.length).toString("base64")}, 'base64')`;
        await (start
          ? transaction`insert into upload_piece (upload_id, start, bytes) values (${file.id}, ${start}, ${bytes})`
          : transaction`insert into upload (id, tenant, uploader, name, size, sha256, bytes, created_at)
              values (${file.id}, ${viewer.tenant}, ${viewer.id}, ${name}, ${size}, ${file.sha256}, ${bytes}, ${clock.now()}::timestamptz)`);
        start += piece.length;
      }
      file.sha256 = hash.digest("hex");
      await transaction`update upload set sha256 = ${file.sha256} where id = ${file.id}`;
      // One person's uploads commit one by one, on whichever nodes, and each counts those before it.
      await transaction`select pg_advisory_xact_lock(hashtext('uploads of ' || ${viewer.id}))`;
      await checkShare(transaction, viewer, file);
      await Promise.all(receipt?.alongside(transaction, file) ?? []);
    })
    .finally(giveBack);
  return file;
}

async function checkShare(transaction: TransactionSql, viewer: Viewer, { id, size }: Attachment): Promise<void> {
  const { files, megabytes } = unused;
  const [isFull] =
    await transaction`select from upload where root_id is null and uploader = ${viewer.id} and id <> ${id}
    having count(*) >= ${files} or sum(size) + ${size} > ${megabytes * 2 ** 20}`;
  if (!isFull) return;
  const message = `Uploads that are in no request yet are limited to ${files} files and ${megabytes} MB for each person.`;
  throw new Refusal("too-many-uploads", message, { files, megabytes });
}

/** To anyone who may not see the field that it is in, a file does not exist. */
export async function downloadFile(context: Context, viewer: Viewer, fileId: string): Promise<Body & { name: string }> {
  const { sql } = onLane(context, "files");
  const id = parseInput(reference, fileId);
  const [file] = await sql<(Place & { name: string; size: number; inRow: number })[]>`
    select uploader, root_id as "requestId", field, name, size, octet_length(bytes) as "inRow" from upload where id = ${id}`;
  if (!file || !(await maySee(context, viewer, id, file))) throw new Refusal("not-found", "There is no such file.");
  const { name, size, inRow } = file;

  // A statement for each piece, so that a slow reader keeps no connection.
  async function* pieces() {
    for (let start = 0; start < size; ) {
      const [piece] = await (start < inRow
        ? sql`select substring(bytes from ${start + 1}::int for ${pieceBytes}::int) as bytes from upload where id = ${id}`
        : sql`select bytes from upload_piece where upload_id = ${id} and start = ${start}`);
      if (!piece) throw new Error(`The file ${id} ends at byte ${start} of ${size}.`);
      start += piece.bytes.length;
      yield piece.bytes as Uint8Array;
    }
  }
  return { name, size, pieces };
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

/**
 * Of these files, copies those that are in the viewer's own requests and that they may see, as new uploads of theirs.
 * Answers with each copy's id by its original's.
 */
export async function copyOwnFiles(context: Context, viewer: Viewer, ids: string[]): Promise<Map<string, string>> {
  const { sql, clock } = onLane(context, "files");
  const used = await sql<(Place & Attachment)[]>`
    select upload.id, uploader, root_id as "requestId", field, name, size, sha256 from upload
    join instance on instance.id = root_id where upload.id = any(${ids}::text[]) and requester = ${viewer.id}`;
  const copies = new Map<string, string>();
  try {
    for (const file of used) {
      if (!(await maySee(context, viewer, file.id, file))) continue;
      const id = randomUUID();
      await sql.begin(async (transaction) => {
        await checkShare(transaction, viewer, { ...file, id });
        await transaction`insert into upload (id, tenant, uploader, name, size, sha256, bytes, created_at)
          select ${id}, tenant, ${viewer.id}, name, size, sha256, bytes, ${clock.now()}::timestamptz from upload where id = ${file.id}`;
        await transaction`insert into upload_piece (upload_id, start, bytes)
          select ${id}, start, bytes from upload_piece where upload_id = ${file.id}`;
      });
      copies.set(file.id, id);
    }
  } catch (error) {
    await forgetUploads(context, [...copies.values()]);
    throw error;
  }
  return copies;
}

/** Unless they are in a request by now. */
export async function forgetUploads({ sql }: Context, ids: string[]): Promise<void> {
  await sql`delete from upload where root_id is null and id = any(${ids}::text[])`;
}

export async function forgetUnusedUploads({ sql, clock }: Context): Promise<void> {
  const before = new Date(clock.now().getTime() - unused.keptMs);
  await sql`delete from upload where root_id is null and created_at < ${before}::timestamptz
    and not exists (select from draft where author_id = uploader and upload.id = any(upload_ids))`;
}
