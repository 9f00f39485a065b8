import type { Sql, TransactionSql } from "postgres";
import { sealingKeys, signingKeyFrom } from "../../engine/host.ts";
import { storeFormerKeys } from "../platform/former-keys.ts";
import { log } from "../platform/log.ts";
import { protectOldReceipts } from "../platform/receipts.ts";
import { existingSecret, fingerprintOf, makeSecret, type SecretSettings, secretFile } from "../platform/secret.ts";
import { encryptWebhooks, moveToSecret, secretChannel, storedFingerprint } from "./change.ts";

/** The secret that a node may start with. A database takes the first that it is shown, and from then on refuses others. */
export function claimSecret(sql: Sql, settings: SecretSettings): Promise<string> {
  return sql.begin("isolation level read committed", async (transaction) => {
    // It also locks the row, so of two first starts one waits for the other's secret.
    const [{ fingerprint, mayMake }] = await transaction<[{ fingerprint: string | null; mayMake: boolean }]>`
      insert into installation (id) values (1) on conflict (id) do update set id = 1
      returning secret_fingerprint as fingerprint, may_make_secret as "mayMake"`;
    const here = await existingSecret(settings);
    const isOurs = here ? fingerprintOf(here) === fingerprint : mayMake;
    if (fingerprint && !isOurs) throw anotherSecret(settings, here);
    const secret = here ?? (await makeSecret(settings.dataDir));
    if (!fingerprint) await adopt(transaction, secret);
    else if (!here) log.warn(await moveToSecret(transaction, secret), "The restored database has a new secret");
    else if (mayMake) await transaction`update installation set may_make_secret = false`;
    return secret;
  });
}

function anotherSecret({ secret, dataDir }: SecretSettings, here?: string): Error {
  const place = secret ? "COUNTERSIGN_SECRET" : secretFile(dataDir);
  const cause = here
    ? `${place} is not this database's secret.`
    : "This database has a secret, and this node has none.";
  return new Error(
    `${cause} Set COUNTERSIGN_SECRET to the one that it was started with, which if generated is the file "secret" in that node's data folder. ` +
      'To change it, or if it is lost, see "countersign change-secret --help".',
  );
}

/** For a new database, or one from a version that stored no fingerprint, and kept secrets in the clear. */
async function adopt(sql: TransactionSql, secret: string): Promise<void> {
  const keys = (await sealingKeys(sql)).filter((key) => key !== signingKeyFrom(secret).publicKey);
  if (keys.length)
    log.warn({ keys }, "Some requests were sealed under other secrets, whose keys are kept as former keys");
  await storeFormerKeys(sql, secret, keys);
  await sql`update installation set secret_fingerprint = ${fingerprintOf(secret)}`;
  await encryptWebhooks(sql, secret, secret);
  await protectOldReceipts(sql, secret);
}

/** Calls `outdated` once the database has another secret, for a node that was left running through the change. */
export async function watchSecret(sql: Sql, secret: string, outdated: () => void): Promise<void> {
  const check = () =>
    storedFingerprint(sql).then(
      (stored) => stored !== fingerprintOf(secret) && outdated(),
      (err) => log.warn({ err }, "The secret could not be checked"),
    );
  // Also whenever a lost connection is back.
  await sql.listen(secretChannel, check, check);
}
