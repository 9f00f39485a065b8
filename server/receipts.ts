import { Refusal } from "../engine/refusal.ts";
import type { Alongside } from "../engine/runner.ts";
import { query } from "../engine/store/table.ts";
import type { Context } from "./context.ts";
import type { Prisma } from "./database/generated/client.ts";

export const receiptDays = 30;

export interface ReceiptKey {
  personId: string;
  key: string;
  /** Of the call, so that a key cannot be reused for another. */
  fingerprint: string;
}

/** The answer to an idempotent call. A use case stores it in its own transaction, so both happen or neither does. */
export class Receipt<Result> {
  readonly #key: ReceiptKey;
  readonly #answer: (result: Result) => { status: number; body: string };

  constructor(key: ReceiptKey, answer: (result: Result) => { status: number; body: string }) {
    this.#key = key;
    this.#answer = answer;
  }

  /** For the calls that a start makes to other systems, which a repeat after a failure makes again. */
  get idempotencyKey(): string {
    const { personId, key, fingerprint } = this.#key;
    return JSON.stringify([personId, key, fingerprint]);
  }

  readonly alongside: Alongside<Result> = (connection, result) => {
    const { personId, key, fingerprint } = this.#key;
    const { status, body } = this.#answer(result);
    const text = "insert into receipt (person_id, key, fingerprint, status, body) values ($1, $2, $3, $4, $5)";
    return [query(connection, text, personId, key, fingerprint, status, body)];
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
  return stored;
}

export async function forgetOldReceipts({ sql }: Context): Promise<void> {
  await sql`delete from receipt where created_at < now() - make_interval(days => ${receiptDays})`;
}
