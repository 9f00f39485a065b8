import { directoryLimits } from "../../../common/directory-limits.ts";
import { migrate } from "../../../engine/host.ts";
import { openExisting } from "../../platform/database/open.ts";
import { existingSecret, fingerprintOf } from "../../platform/secret.ts";
import { readSettings } from "../../platform/settings.ts";
import { storedFingerprint } from "../../secret/change.ts";
import { recoverableId, resetPassword } from "../../sign-in/new-password.ts";
import { createContext } from "../context.ts";
import type { Invocation } from "./command.ts";
import { askPassword } from "./prompts.ts";

export async function run({ operands: [id] }: Invocation): Promise<number> {
  const settings = readSettings(process.env);
  const secret = await existingSecret(settings);
  let liftsLock = false;
  const database = await openExisting(settings);
  try {
    await migrate(database.sql);
    liftsLock = secret !== undefined && fingerprintOf(secret) === (await storedFingerprint(database.sql));
    const context = createContext({ database, mail: settings.mail, secret: secret ?? "" });
    await context.clock.check?.();
    await resetPassword(context, await recoverableId(context, id), await askPassword());
  } finally {
    await database.close();
  }
  console.log(`The password of ${id} is changed, and their sign-ins have ended.`);
  if (!liftsLock)
    console.log(
      `Without the database's secret, a lock after wrong passwords stays for up to ${directoryLimits.lockoutMinutes} minutes.`,
    );
  return 0;
}
