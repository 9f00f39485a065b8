import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import type { Deployed, Published } from "../../../engine/host.ts";
import { type Connection, isUnmet, query, requireRow } from "../../../engine/host.ts";
import type { Finding } from "../../../engine/model/finding.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { checkAdmins } from "../access.ts";
import { publish } from "../publish.ts";
import { type Draft, draftChanged, findDraft } from "./find.ts";
import { forDesigner, walked } from "./findings.ts";
import { requireMayReach } from "./outside.ts";
import { readDraft } from "./read.ts";

export const publishing = z.strictObject({
  /** The revision that the caller saw. */
  revision: z.int32(),
  /** A version that was published after the draft began, and that the draft is to follow all the same. */
  overVersion: z.int32().optional(),
});
const draftPublication = publishing.extend({ draftId: reference });
export type DraftPublication = z.input<typeof draftPublication>;

/** The version, its access settings and the end of the draft commit together. */
export async function publishProcessDraft(
  context: Context,
  viewer: Viewer,
  input: DraftPublication,
  receipt?: Receipt<Deployed>,
): Promise<Deployed> {
  const { draftId, revision, overVersion } = parseInput(draftPublication, input);
  const draft = await findDraft(context, viewer, draftId);
  if (draft.revision !== revision) throw await draftChanged(context, viewer, draftId);
  const { tenant, process } = draft;
  const { model, models, findings, publication } = await readDraft(context, draft);
  const follows = process ? (overVersion ?? draft.baseVersion) : 0;
  if (process) {
    const { key, latestVersion } = process;
    if (!model) throw new Refusal("process-renamed", `This is a draft of "${key}", so its id must stay that.`, { key });
    if (latestVersion !== follows) throw staleVersion(latestVersion);
    await requireMayReach(context, viewer, draft, model);
  }
  await checkAdmins(context, viewer, process ?? { tenant, admins: [] }, publication.access?.changes.admins);
  // The compiler's own errors are refused below, in the words that an upload gets.
  if (!findings.some(({ severity }) => severity === "error"))
    refuseErrors(await forDesigner(context, viewer, draft, walked(draft, model), findings));

  const over = await passedOver(context, draft, follows);
  const alongside = (connection: Connection, deployed: Deployed) => [
    requireRow(
      connection,
      "draft",
      "select from process_draft where id = $1 and revision = $2 for update",
      draftId,
      revision,
    ),
    query(connection, "delete from process_draft where id = $1", draftId),
    ...deployed.processes.map((published) => requireFollowing(connection, published, follows)),
    ...(receipt?.alongside(connection, withFirst(model?.id, deployed)) ?? []),
  ];
  try {
    return withFirst(model?.id, await publish(context, { ...publication, by: viewer.id, over, alongside }));
  } catch (error) {
    if (isUnmet(error, "draft")) throw await draftChanged(context, viewer, draftId);
    const keys = models.map(({ id }) => id);
    throw isUnmet(error, "follows") ? await overtaken(context, draft, keys) : error;
  }
}

/** The versions that came after the draft began, and whose changes it therefore replaces. */
async function passedOver({ sql }: Context, { processId, baseVersion }: Draft, version: number | null) {
  if (!version || version === baseVersion) return undefined;
  const authors = await sql<{ id: string }[]>`
    select distinct person.id from definition join resource on resource.id = resource_id
    join deployment on deployment.id = deployment_id join person on person.id = deployed_by and kind = 'person'
    where process_id = ${processId} and version > ${baseVersion} and version <= ${version} order by 1`;
  return { version, authors: authors.map(({ id }) => id) };
}

function refuseErrors(findings: Finding[]): void {
  const error = findings.find(({ severity }) => severity === "error");
  if (error) throw new Refusal("invalid-model", error.message, { findings });
}

/** Puts the draft's own process first in the answer. */
function withFirst(key: string | undefined, deployed: Deployed): Deployed {
  const rank = (published: Published) => Number(published.key !== key);
  return { ...deployed, processes: deployed.processes.toSorted((a, b) => rank(a) - rank(b)) };
}

/** The deployment holds the process's lock by now, so no version can come between. */
function requireFollowing(connection: Connection, { processId, version }: Published, follows: number | null) {
  const rows = `select from definition where process_id = $1 and version < $2 and not deleted
    having coalesce(max(version), 0) = $3`;
  return requireRow(connection, "follows", rows, processId, version, follows);
}

function staleVersion(version: number): Refusal {
  const message = `Version ${version} was published after this draft began. Compare them, and name it in overVersion to publish all the same.`;
  return new Refusal("stale-version", message, { version });
}

async function overtaken({ prisma }: Context, { tenant, process }: Draft, keys: string[]): Promise<Refusal> {
  const where = process ? { id: process.id } : { tenant, key: { in: keys }, latestVersion: { gt: 0 } };
  const { key, latestVersion } = await prisma.process.findFirstOrThrow({ where });
  if (process) return staleVersion(latestVersion);
  return new Refusal("process-exists", `There is a process "${key}" already. Give this one another id.`, { key });
}
