import { checkBackup, restore } from "../../backup/commands.ts";
import { rowCount } from "../../backup/contents.ts";
import { secretFile } from "../../platform/secret.ts";
import { readSettings } from "../../platform/settings.ts";
import type { Invocation } from "./command.ts";
import { about } from "./files.ts";
import { figure, showProgress } from "./progress.ts";

export async function run({ operands: [file], options }: Invocation): Promise<number> {
  if (options.check) {
    const manifest = await checkBackup(file, showProgress).catch(about(file));
    console.log(
      `${file} is whole: ${figure(rowCount(manifest))} rows as of ${manifest.createdAt}. Nothing was restored.`,
    );
    return 0;
  }
  const settings = readSettings(process.env);
  const { manifest, secret } = await restore(settings, file, showProgress).catch(about(file));
  const target = settings.databaseUrl ? "the database at DATABASE_URL" : settings.dataDir;
  console.log(`Restored ${figure(rowCount(manifest))} rows, as of ${manifest.createdAt}, to ${target}.`);
  if (secret === "to-store") console.log(`Its secret is in ${secretFile(settings.dataDir)}.`);
  if (secret === "to-copy-or-make")
    console.log(
      `The backup does not hold its secret. Before the first start, put your copy at ${secretFile(settings.dataDir)}.\n` +
        "Otherwise that start makes a new one: evidence gets a new key, and webhooks must be added again.",
    );
  if (secret === "other")
    console.log(
      'Start it with the secret that it had, as COUNTERSIGN_SECRET. If that is lost, see "countersign change-secret --help".',
    );
  return 0;
}
