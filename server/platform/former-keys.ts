import type { Sql, TransactionSql } from "postgres";
import { keyedHash } from "./keyed.ts";

// The public keys of the installation's earlier secrets. The present secret vouches for the list, or anyone who can write
// to the database could add a key of their own, and seal what they like.

const hashOf = (secret: string, keys: string[]) => keyedHash(secret, "former keys", ...keys);

/** None if the list has been tampered with. */
export async function formerKeys(sql: Sql | TransactionSql, secret: string): Promise<string[]> {
  const [row] = await sql<{ keys: string[]; hash: string | null }[]>`
    select former_keys as keys, former_keys_hash as hash from installation`;
  return row && row.hash === hashOf(secret, row.keys) ? row.keys : [];
}

export async function storeFormerKeys(sql: TransactionSql, secret: string, keys: string[]): Promise<void> {
  await sql`update installation set former_keys = ${keys}::text[], former_keys_hash = ${hashOf(secret, keys)}`;
}
