import { rename, writeFile } from "node:fs/promises";
import type { Sql, TransactionSql } from "postgres";
import { commandLine } from "../../common/audit-actions.ts";
import { clockOver } from "../../engine/base/clock.ts";
import { sealingKeys, signingKeyFrom } from "../../engine/host.ts";
import { auditStatement } from "../audit-log/write.ts";
import { decryptWebhook, encryptWebhook, type StoredEndpoint } from "../notifications/stored-webhook.ts";
import { formerKeys, storeFormerKeys } from "../platform/former-keys.ts";
import { voidReceipts } from "../platform/receipts.ts";
import {
  existingSecret,
  fingerprintOf,
  makeSecret,
  newSecret,
  type SecretSettings,
  secretFile,
} from "../platform/secret.ts";

export const secretChannel = "countersign_secret";

export interface Changed {
  /** The new public key. */
  key: string;
  /** How many endpoints have a key that only the lost secret opens. */
  lostWebhooks: number;
}

export const storedFingerprint = async (sql: Sql | TransactionSql): Promise<string | undefined> =>
  (await sql`select secret_fingerprint from installation`)[0]?.secret_fingerprint ?? undefined;

/**
 * Moves the database to the secret in `settings`, or to a new one if that is the generated secret which it already has.
 * `askFormer` gives the one that it has had until now, or nothing if that is lost.
 */
export async function changeSecret(
  sql: Sql,
  settings: SecretSettings,
  askFormer: () => Promise<string | undefined>,
): Promise<Changed> {
  const fingerprint = await storedFingerprint(sql);
  if (!fingerprint) throw new Error("The database has no secret yet. It takes that of the first node to start.");
  const isFormer = (secret?: string) => secret !== undefined && fingerprintOf(secret) === fingerprint;
  if (isFormer(settings.secret))
    throw new Error("COUNTERSIGN_SECRET is the database's secret already. Set it to the new one, and run this again.");
  const generated = await existingSecret({ dataDir: settings.dataDir });
  const former = isFormer(generated) ? generated : await askFormer();
  if (former !== undefined && !isFormer(former)) throw new Error("That is not the database's secret.");

  const replacesFile = !settings.secret && isFormer(generated);
  const next = replacesFile ? newSecret() : (settings.secret ?? generated ?? (await makeSecret(settings.dataDir)));
  // Both secrets are on disk across the commit, so a crash loses neither.
  const file = secretFile(settings.dataDir);
  if (replacesFile) await writeFile(`${file}.new`, next, { mode: 0o600, flush: true });
  const changed = await sql.begin("isolation level read committed", async (transaction) => {
    await transaction`select from installation for update`;
    if ((await storedFingerprint(transaction)) !== fingerprint) throw new Error("It was changed meanwhile.");
    return moveToSecret(transaction, next, former);
  });
  if (replacesFile) await rename(`${file}.new`, file);
  return changed;
}

/** Under the lock of the installation's row. Without `former`, what is encrypted stays as it is, in case that turns up. */
export async function moveToSecret(sql: TransactionSql, next: string, former?: string): Promise<Changed> {
  const key = signingKeyFrom(next).publicKey;
  const keys = former ? [...(await formerKeys(sql, former)), signingKeyFrom(former).publicKey] : await sealingKeys(sql);
  await storeFormerKeys(
    sql,
    next,
    keys.filter((each) => each !== key),
  );
  await sql`update installation set secret_fingerprint = ${fingerprintOf(next)}, may_make_secret = false`;
  const lostWebhooks = await encryptWebhooks(sql, next, former ?? next);
  await voidReceipts(sql);
  // These are found by keyed hashes, which nobody can make any more.
  await sql`truncate sign_in, sign_in_failure, known_source`;
  await sql`select pg_notify(${secretChannel}, '')`;
  const [{ now }] = await sql<[{ now: Date }]>`select now()`;
  await auditStatement({ clock: clockOver(() => now) }, sql, {
    tenant: "",
    actor: commandLine,
    action: "server.secret-changed",
    subject: "secret",
    before: { evidenceKey: former && signingKeyFrom(former).publicKey },
    after: { evidenceKey: key },
    details: { formerWasLost: !former },
  });
  return { key, lostWebhooks };
}

/** Answers with the number that neither secret opens. */
export async function encryptWebhooks(sql: TransactionSql, next: string, former: string): Promise<number> {
  let lost = 0;
  const webhooks = await sql<(StoredEndpoint & { id: string })[]>`
    select id, url, secret, former_secret as "formerSecret" from webhook`;
  for (const stored of webhooks) {
    const webhook = decryptWebhook(former, stored) ?? decryptWebhook(next, stored);
    if (!webhook) {
      lost++;
      continue;
    }
    const { url, secret, formerSecret } = encryptWebhook(next, webhook);
    await sql`update webhook set url = ${url}, secret = ${secret}, former_secret = ${formerSecret} where id = ${stored.id}`;
  }
  return lost;
}
