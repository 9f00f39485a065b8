import { setTimeout } from "node:timers/promises";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Alongside, Call } from "../../engine/host.ts";
import { type Connection, query } from "../../engine/host.ts";
import type { Context } from "./context.ts";
import type { Prisma } from "./database/generated/client.ts";

export const receiptDays = 30;

/** A row with this status is no answer. It claims its key for a call that is under way, which renews it. */
const underWay = 0;
const claim = { lastsMs: 15_000, askAgainMs: 100 };

export interface ReceiptKey {
  personId: string;
  key: string;
  /** A hash of the call, so that a key cannot be reused for another. */
  fingerprint: string;
}

type StartCall = Pick<Call<never>, "idempotencyKey" | "beforeCalls">;

/** The answer to an idempotent call. A use case stores it in its own transaction, so both happen or neither does. */
export class Receipt<Result> {
  readonly #key: ReceiptKey;
  readonly #answer: (result: Result) => { status: number; body: string };
  #renewal: NodeJS.Timeout | undefined;

  constructor(key: ReceiptKey, answer: (result: Result) => { status: number; body: string }) {
    this.#key = key;
    this.#answer = answer;
  }

  /**
   * A start's components write outside the transaction that stores the receipt, so a repeated call cannot be left to fail
   * there. It waits, ahead of its first component, until the first call has ended. If that failed, the repeat's components
   * send the same idempotency keys.
   */
  async aroundStart<T>(context: Context, start: (call: StartCall) => Promise<T>): Promise<T> {
    const { personId, key, fingerprint } = this.#key;
    const idempotencyKey = JSON.stringify([personId, key, fingerprint]);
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
      if (await storedAnswer(context, this.#key)) throw new Error("The call was answered meanwhile.");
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
    await transaction.receipt.create({ data: { ...this.#key, ...this.#answer(result) } });
  }
}

export async function storedAnswer({ sql }: Context, { personId, key, fingerprint }: ReceiptKey) {
  const [stored] = await sql<{ fingerprint: string; status: number; body: string }[]>`
    select fingerprint, status, body from receipt where person_id = ${personId} and key = ${key}`;
  if (stored && stored.fingerprint !== fingerprint) {
    throw new Refusal("idempotency-key-reused", "This Idempotency-Key was already used for a different call.");
  }
  return stored?.status === underWay ? undefined : stored;
}

export async function forgetOldReceipts({ sql }: Context): Promise<void> {
  await sql`delete from receipt where created_at < now() - make_interval(days => ${receiptDays})`;
}
