import { move } from "../../backup/commands.ts";
import { rowCount } from "../../backup/contents.ts";
import { secretFile } from "../../platform/secret.ts";
import { readSettings } from "../../platform/settings.ts";
import { figure, showProgress } from "./progress.ts";

export async function run(): Promise<number> {
  const { databaseUrl, dataDir, secret } = readSettings(process.env);
  if (!databaseUrl) throw new Error("DATABASE_URL: is needed, to name the empty database on the server");
  const manifest = await move({ databaseUrl, dataDir }, showProgress);
  console.log(`Moved ${figure(rowCount(manifest))} rows from ${dataDir}. From now on, start with this DATABASE_URL.`);
  if (!secret) console.log(`Keep ${secretFile(dataDir)}, and give its text to other nodes as COUNTERSIGN_SECRET.`);
  return 0;
}
