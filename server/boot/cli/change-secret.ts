import { migrate } from "../../../engine/host.ts";
import { openExisting } from "../../platform/database/open.ts";
import { secretFile } from "../../platform/secret.ts";
import { readSettings } from "../../platform/settings.ts";
import { changeSecret } from "../../secret/change.ts";
import type { Invocation } from "./command.ts";
import { askFormerSecret } from "./prompts.ts";

export async function run({ options }: Invocation): Promise<number> {
  const settings = readSettings(process.env);
  const database = await openExisting(settings);
  try {
    await migrate(database.sql);
    const askFormer = async () => (options.lost ? undefined : askFormerSecret());
    const { key, lostWebhooks } = await changeSecret(database.sql, settings, askFormer);
    const place = settings.secret ? "COUNTERSIGN_SECRET" : secretFile(settings.dataDir);
    console.log(`The database's secret is now the one in ${place}. Give it to every node, and keep a copy.`);
    console.log(`Everyone is signed out. Requests are now sealed under the key ${key}, and older seals stay valid.`);
    if (lostWebhooks) console.log(`Webhooks whose keys are lost, and which an admin must add again: ${lostWebhooks}.`);
    return 0;
  } finally {
    await database.close();
  }
}
