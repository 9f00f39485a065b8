import type { Clock } from "../../engine/base/clock.ts";
import type { VersionChange, VersionLog } from "../../engine/host.ts";
import { auditStatement, type NewEntry } from "./write.ts";

/** The engine reports these itself, because a job does some of them, through no door. */
export const versionLogOf =
  (clock: () => Clock): VersionLog =>
  (connection, changes) =>
    auditStatement({ clock: clock() }, connection, changes.map(entryOn));

function entryOn({ kind, tenant, key, version, actor, at, includeRequests, comment }: VersionChange): NewEntry {
  const about = { tenant, actor, subject: key };
  if (kind === "deleted") return { ...about, action: "process.version-deleted", before: { version } };
  return {
    ...about,
    action: `process.${kind}`,
    details: { version, dueAt: at?.toISOString(), includeRequests, comment },
  };
}
