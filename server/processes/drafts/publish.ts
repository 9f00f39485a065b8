import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import type { Deployed, Published } from "../../../engine/host.ts";
import { type Connection, isUnmet, query, requireRow } from "../../../engine/host.ts";
import { requireManager, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { checkAdmins } from "../publish.ts";
import { type AccessChanges, accessOf, changesOf } from "./access.ts";
import { readDraft } from "./check.ts";
import { bytesOf } from "./file.ts";
import { type Draft, draftChanged, findDraft } from "./find.ts";
import { requireMayReach } from "./outside.ts";

export const publishing = z.strictObject({
  /** The revision that the caller saw. */
  revision: z.int32(),
  /** A version that was published after the draft began, and that the draft is to follow all the same. */
  overVersion: z.int32().optional(),
});
const publication = publishing.extend({ draftId: reference });
export type DraftPublication = z.input<typeof publication>;

/** The version, its access settings and the end of the draft commit together. */
export async function publishProcessDraft(
  context: Context,
  viewer: Viewer,
  input: DraftPublication,
  receipt?: Receipt<Deployed>,
): Promise<Deployed> {
  requireManager(viewer);
  const { draftId, revision, overVersion } = parseInput(publication, input);
  const draft = await findDraft(context, viewer, draftId);
  if (draft.revision !== revision) throw await draftChanged(context, viewer, draftId);
  const { tenant, process } = draft;
  const bytes = bytesOf(draft.xml);
  const { model, processes } = await readDraft(context, draft);
  const follows = process ? (overVersion ?? draft.baseVersion) : 0;
  if (process) {
    const { key, latestVersion } = process;
    if (!model) throw new Refusal("process-renamed", `This is a draft of "${key}", so its id must stay that.`, { key });
    if (latestVersion !== follows) throw staleVersion(latestVersion);
    await requireMayReach(context, viewer, draft, model);
  }
  const access = process ? changesOf(draft) : accessOf(draft);
  await checkAdmins(context, viewer, process ?? { tenant, admins: [] }, access.admins);

  const alongside = (connection: Connection, deployed: Deployed) => [
    requireRow(
      connection,
      "draft",
      "select from process_draft where id = $1 and revision = $2 for update",
      draftId,
      revision,
    ),
    query(connection, "delete from process_draft where id = $1", draftId),
    ...deployed.processes.flatMap((published) => [
      requireFollowing(connection, published, follows),
      keepSuspension(connection, published, follows),
      ...(published.key === model?.id ? [writeAccess(connection, published, access)] : []),
    ]),
    ...(receipt?.alongside(connection, deployed) ?? []),
  ];
  try {
    const deployed = await context.engine.deployments.deployBundle({
      ...{ tenant, by: viewer.id, source: "draft", only: process?.key, alongside },
      resources: [{ name: model && `${model.id}.bpmn`, bytes, isModel: true }],
    });
    const isMain = ({ key }: Published) => Number(key === model?.id);
    return { ...deployed, processes: deployed.processes.toSorted((a, b) => isMain(b) - isMain(a)) };
  } catch (error) {
    if (isUnmet(error, "draft")) throw await draftChanged(context, viewer, draftId);
    const keys = processes.map(({ model }) => model.id);
    throw isUnmet(error, "follows") ? await overtaken(context, draft, keys) : error;
  }
}

/** The deployment holds the process's lock by now, so no version can come between. */
function requireFollowing(connection: Connection, { processId, version }: Published, follows: number | null) {
  const rows = `select from definition where process_id = $1 and version < $2 and not deleted
    having coalesce(max(version), 0) = $3`;
  return requireRow(connection, "follows", rows, processId, version, follows);
}

/** Editing a process is no decision to resume it. */
function keepSuspension(connection: Connection, { processId, definitionId }: Published, follows: number | null) {
  const text = `update definition set suspended = true where id = $1
    and (select suspended from definition where process_id = $2 and version = $3 for share)`;
  return query(connection, text, definitionId, processId, follows);
}

function writeAccess(connection: Connection, { processId }: Published, access: AccessChanges) {
  const { everyoneMayStart, starterPeople, starterGroups, admins, recuseRequester, allowOverride } = access;
  return query(
    connection,
    `update process set everyone_may_start = coalesce($2, everyone_may_start),
       starter_people = coalesce($3::text[], starter_people), starter_groups = coalesce($4::text[], starter_groups),
       admins = coalesce($5::text[], admins), recuse_requester = coalesce($6, recuse_requester),
       allow_override = coalesce($7, allow_override) where id = $1`,
    processId,
    ...[everyoneMayStart, starterPeople, starterGroups, admins, recuseRequester, allowOverride].map(
      (value) => value ?? null,
    ),
  );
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
