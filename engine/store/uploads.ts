import { parseStored } from "../base/json.ts";
import { Refusal } from "../base/refusal.ts";
import { attachmentsIn, takesFiles } from "../forms/files.ts";
import { fieldsIn } from "../model/graph.ts";
import type { Run } from "../runtime/run.ts";
import { type Connection, isUnmet, query, type Statement } from "./table.ts";

/**
 * Binds the files that a command submitted to its request, and fails the command unless each is described truly and is
 * either the actor's own unused upload or in this request already. The row lock settles a race with another request,
 * or with the clearing of unused uploads.
 */
export function attachFiles(connection: Connection, { revisions, models, instance, ports }: Run): Statement[] {
  const submitted = revisions.flatMap(({ fields }) => fields).filter(({ type }) => type === "Json");
  const files = submitted.flatMap(({ name, text }) =>
    models
      .flatMap(fieldsIn)
      .filter((field) => field.name === name && (takesFiles(field) || field.columns))
      .flatMap((field) => attachmentsIn(field, parseStored(text)).map((file) => ({ ...file, field: name }))),
  );
  if (!files.length) return [];
  const text = `
    with sent as (select * from json_to_recordset($4::text::json) as file(id text, name text, size bigint, sha256 text, field text)),
    attached as (
      update upload set tenant = $1, root_id = $2, field = coalesce(upload.field, sent.field) from sent
      where upload.id = sent.id and (root_id = $2 or root_id is null and uploader = $3)
      returning upload.id, upload.name, upload.size, upload.sha256)
    select require_that(not exists (select id, name, size, sha256 from sent except select * from attached), 'attachable')`;
  return [query(connection, text, instance.tenant, instance.id, ports.actor, JSON.stringify(files))];
}

export function refuseUnattachable(error: unknown): never {
  if (!isUnmet(error, "attachable")) throw error;
  throw new Refusal(
    "file-unavailable",
    "A file is not your own upload, is in another request, or was left unused for too long. Upload it again.",
  );
}
