import { setTimeout } from "node:timers/promises";
import type { TransactionSql } from "postgres";
import { realTime } from "../../engine/base/clock.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Alongside, Call } from "../../engine/host.ts";
import { type Connection, query } from "../../engine/host.ts";
import type { Context } from "./context.ts";
import { clearRows } from "./database/clearing.ts";
import type { Prisma } from "./database/generated/client.ts";
import { decrypt, encrypt, keyedHash } from "./keyed.ts";

const receiptDays = 30;

/** A row with this status is no answer. It claims its key for a call that is under way, which renews it. */
const underWay = 0;
const claim = { lastsMs: 15_000, askAgainMs: 100 };

export interface ReceiptKey {
  personId: string;
  key: string;
  /** The SHA-256 of the call, so that a key cannot be reused for another. */
  digest: string;
}

// A call can hold a password, so only a keyed hash of its digest is stored. An answer can hold a new key, and is then encrypted.

const keyedMark = "keyed:";
/** In place of the fingerprint, once the secret that made it is gone. */
const voided = "voided";

const fingerprintOf = (secret: string, digest: string) => keyedMark + keyedHash(secret, "receipt", digest);

/** Every key and token that we make begins with one of these. Other answers stay plain, which PostgreSQL compresses. */
const keyPrefixes = /whsec_|cs_token_/;

const bodyToStore = (secret: string, body: string) => (keyPrefixes.test(body) ? encrypt(secret, body) : body);

type StartCall = Pick<Call<never>, "idempotencyKey" | "beforeCalls">;

/** The answer to an idempotent call. A use case stores it in its own transaction, so both happen or neither does. */
export class Receipt<Result> {
  readonly #call: ReceiptKey;
  readonly #key: { personId: string; key: string; fingerprint: string };
  readonly #answer: (result: Result) => { status: number; body: string };
  #renewal: NodeJS.Timeout | undefined;

  constructor(
    { settings: { secret } }: Context,
    call: ReceiptKey,
    answer: (result: Result) => { status: number; body: string },
  ) {
    this.#call = call;
    this.#key = { personId: call.personId, key: call.key, fingerprint: fingerprintOf(secret, call.digest) };
    this.#answer = (result) => {
      const { status, body } = answer(result);
      return { status, body: bodyToStore(secret, body) };
    };
  }

  /**
   * A start's components write outside the transaction that stores the receipt, so a repeated call cannot be left to fail
   * there. It waits, ahead of its first component, until the first call has ended. If that failed, the repeat's components
   * send the same idempotency keys.
   */
  async aroundStart<T>(context: Context, start: (call: StartCall) => Promise<T>): Promise<T> {
    // By the plain digest, so that other systems get the same keys after a change of the secret.
    const { personId, key, digest } = this.#call;
    const idempotencyKey = JSON.stringify([personId, key, digest]);
    try {
      return await start({ idempotencyKey, beforeCalls: () => this.#claim(context) });
    } catch (error) {
      // If this fails too, the claim runs out.
      if (this.#renewal) await this.#release(context.sql).catch(() => {});
      throw error;
    } finally {
      clearInterval(this.#renewal);
    }
  }

  async #claim(context: Context): Promise<void> {
    const { personId, key, fingerprint } = this.#key;
    const take = () => context.sql`
      insert into receipt (person_id, key, fingerprint, status, body) values (${personId}, ${key}, ${fingerprint}, ${underWay}, '')
      on conflict (person_id, key) do update set created_at = now()
      where receipt.status = ${underWay} and receipt.created_at <= now() - make_interval(secs => ${claim.lastsMs / 1000})`;
    while (!(await take()).count) {
      // The route catches this, and gives the stored answer.
      if (await storedAnswer(context, this.#call)) throw new Error("The call was answered meanwhile.");
      await setTimeout(claim.askAgainMs);
    }
    const renew = () => context.sql`
      update receipt set created_at = now() where person_id = ${personId} and key = ${key} and status = ${underWay}`;
    this.#renewal = setInterval(() => renew().catch(() => {}), claim.lastsMs / 3);
  }

  #release(connection: Connection) {
    const { personId, key } = this.#key;
    return query(
      connection,
      "delete from receipt where person_id = $1 and key = $2 and status = $3",
      personId,
      key,
      underWay,
    );
  }

  readonly alongside: Alongside<Result> = (connection, result) => {
    const { personId, key, fingerprint } = this.#key;
    const { status, body } = this.#answer(result);
    const text = "insert into receipt (person_id, key, fingerprint, status, body) values ($1, $2, $3, $4, $5)";
    const insert = query(connection, text, personId, key, fingerprint, status, body);
    return this.#renewal ? [this.#release(connection), insert] : [insert];
  };

  /** For a call that went on after its commit. A repeat that came in between got the answer as of that commit. */
  async revise({ sql }: Context, result: Result): Promise<void> {
    const { personId, key } = this.#key;
    await sql`update receipt set body = ${this.#answer(result).body} where person_id = ${personId} and key = ${key}`;
  }

  async storeWith(transaction: Prisma.TransactionClient, result: Result): Promise<void> {
    // Prisma would fill in the machine's time.
    const createdAt = new Date(realTime());
    await transaction.receipt.create({ data: { ...this.#key, ...this.#answer(result), createdAt } });
  }
}

export async function storedAnswer({ sql, settings: { secret } }: Context, { personId, key, digest }: ReceiptKey) {
  const [stored] = await sql<{ fingerprint: string; status: number; body: string }[]>`
    select fingerprint, status, body from receipt where person_id = ${personId} and key = ${key}`;
  if (!stored) return undefined;
  const reused = (reason: string) => new Refusal("idempotency-key-reused", `This Idempotency-Key was ${reason}.`);
  if (stored.fingerprint === voided)
    throw reused("used for a call that was carried out before the server's secret changed, and its answer is gone");
  if (stored.fingerprint !== fingerprintOf(secret, digest)) throw reused("already used for a different call");
  return stored.status === underWay ? undefined : { status: stored.status, body: decrypt(secret, stored.body) ?? "" };
}

/** Earlier versions stored the digest and the answer as they were. A repeat still gets its answer afterwards. */
export async function protectOldReceipts(sql: TransactionSql, secret: string): Promise<void> {
  let after = { personId: "", key: "" };
  for (;;) {
    const rows = await sql<(ReceiptKey & { body: string | null })[]>`
      select person_id as "personId", key, fingerprint as digest, case when body ~ ${keyPrefixes.source} then body end as body
      from receipt where (person_id, key) > (${after.personId}, ${after.key}) and fingerprint not like ${`${keyedMark}%`}
      order by person_id, key limit 1000`;
    if (!rows.length) return;
    const changes = rows.map(({ personId, key, digest, body }) => {
      return { who: personId, which: key, print: fingerprintOf(secret, digest), answer: body && encrypt(secret, body) };
    });
    await sql`update receipt set fingerprint = print, body = coalesce(answer, body)
      from json_to_recordset(${JSON.stringify(changes)}::text::json) each(who text, which text, print text, answer text)
      where person_id = who and key = which`;
    after = rows.at(-1) ?? after;
  }
}

/** After a change of the secret, which may have leaked. Their keys stay taken, so that no repeat acts twice. */
export async function voidReceipts(sql: TransactionSql): Promise<void> {
  await sql`delete from receipt where status = ${underWay}`;
  await sql`update receipt set fingerprint = ${voided}, body = ''`;
}

export async function forgetOldReceipts({ sql }: Context): Promise<void> {
  await clearRows(sql, "receipt", sql`created_at < now() - make_interval(days => ${receiptDays})`);
}
