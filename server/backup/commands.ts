import { existsSync } from "node:fs";
import { knownMigrations } from "../../engine/host.ts";
import { markMoved } from "../platform/database/embedded.ts";
import { type Database, openExisting, openUnmigrated, type Place } from "../platform/database/open.ts";
import { type SecretSettings, storeSecret } from "../platform/secret.ts";
import { storedFingerprint } from "../secret/change.ts";
import { fateOf, secretToCarry } from "./carried-secret.ts";
import { type Progress, watched } from "./contents.ts";
import { withBackup, writeBackup } from "./file.ts";
import { load, migrationsOf, requireEmpty } from "./load.ts";
import { withSnapshot } from "./snapshot.ts";

type Installation = Place & SecretSettings;
/** Gives the watcher of one stage of the work. */
type Stages = (stage: string) => Progress;

async function using<Result>(opening: Promise<Database>, use: (database: Database) => Promise<Result>) {
  const database = await opening;
  try {
    return await use(database);
  } finally {
    await database.close();
  }
}

/** It does not migrate, so a new version can back up the data that it is about to upgrade. */
export async function backUp(settings: Installation, path: string, stages?: Stages) {
  if (existsSync(path)) throw new Error("That name is taken, and nothing is overwritten.");
  return using(openExisting(settings), async ({ sql }) => {
    const [tables] = await sql`select to_regclass('installation') is not null as "hasInstallation"`;
    const fingerprint = tables?.hasInstallation ? await storedFingerprint(sql) : undefined;
    const secret = await secretToCarry(settings, fingerprint);
    return withSnapshot(sql, async ({ batches, leftOut, ...snapshot }) => {
      const manifest = { ...snapshot.manifest, secret };
      await writeBackup(path, watched({ manifest, batches }, stages?.("Writing")));
      // The first start encrypts them, and an older version, which this backup may have to go back to, could not read that.
      const hasPlainKeys = !fingerprint && manifest.tables.some(({ name, rows }) => name === "webhook" && rows > 0);
      return { manifest, leftOut, hasPlainKeys };
    });
  });
}

/** Reads all of a backup, and refuses one that this version could not restore. */
export function checkBackup(path: string, stages?: Stages) {
  return withBackup(path, async (contents) => {
    migrationsOf(contents.manifest, await knownMigrations());
    for await (const _batch of watched(contents, stages?.("Checking")).batches);
    return contents.manifest;
  });
}

export async function restore(settings: Installation, path: string, stages?: Stages) {
  const manifest = await checkBackup(path, stages);
  return using(openUnmigrated(settings), async (database) => {
    // First, because a target that is in use has another secret too, and that is the lesser fault.
    await requireEmpty(database.sql);
    const secret = await fateOf(manifest.secret, settings);
    const keepSecret = async () => {
      if (secret === "to-store") await storeSecret(settings.dataDir, manifest.secret?.value as string);
    };
    await withBackup(path, (contents) => load(database, watched(contents, stages?.("Restoring")), keepSecret));
    // Some have been signed out since the backup, and must not come back.
    await database.sql`delete from sign_in`;
    await database.sql`update installation set may_make_secret = ${secret === "to-copy-or-make"}`;
    return { manifest, secret };
  });
}

/** From the embedded database in `dataDir` to the server at `databaseUrl`. */
export function move({ databaseUrl, dataDir }: Required<Place>, stages?: Stages) {
  return using(openExisting({ dataDir }), (source) =>
    using(openUnmigrated({ databaseUrl, dataDir }), (target) =>
      withSnapshot(source.sql, async (snapshot) => {
        await load(target, watched(snapshot, stages?.("Moving")));
        await markMoved(dataDir);
        return snapshot.manifest;
      }),
    ),
  );
}
