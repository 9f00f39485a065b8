import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import utils from "pg/lib/utils.js";
import type { Sql } from "postgres";
import { PrismaClient } from "./generated/client.ts";
import { Serialized } from "./pool.ts";

interface PgQuery {
  text: string;
  values: unknown[];
  types: { getTypeParser(type: number, format: "text"): (text: string) => unknown };
}

interface PrismaOptions {
  schema?: string;
  /** The pool that transactions take their connections from. */
  transactions?: Sql;
}

const [charType, textType] = [18, 25];

async function run(sql: Pick<Sql, "unsafe">, { text, values, types }: PgQuery) {
  const parameters = values
    .map((value) => utils.prepareValue(value))
    .map((value) => (typeof value === "string" ? new Serialized(value) : value));
  try {
    const result = await sql
      .unsafe(text, parameters as never[], { prepare: true })
      .values()
      .parsers((column) => types.getTypeParser(column.type, "text"));
    const fields = (result.columns ?? []).map(({ name, type }) => ({
      name,
      dataTypeID: type === charType ? textType : type,
    }));
    return { rows: [...result], rowCount: result.count, fields };
  } catch (error) {
    const { constraint_name: constraint, table_name: table, column_name: column } = error as Record<string, string>;
    throw Object.assign(error as Error, { constraint, table, column });
  }
}

/**
 * Prisma's node-postgres adapter over our pool, so that there is one pool and it also reaches the embedded database.
 * This leans on what the adapter calls; tests/server/platform/database/prisma.test.js compares it with the real thing.
 */
export function adapterOver(sql: Sql, { schema, transactions = sql }: PrismaOptions = {}): PrismaPg {
  const pool = Object.assign(new pg.Pool(), {
    query: (query: PgQuery) => run(sql, query),
    async connect() {
      const reserved = await transactions.reserve();
      return {
        query: (query: PgQuery) => run(reserved, query),
        release: () => reserved.release(),
        on() {},
        removeListener() {},
      };
    },
  });
  return new PrismaPg(pool, { schema });
}

export function prismaOver(sql: Sql, options?: PrismaOptions): PrismaClient {
  return new PrismaClient({
    adapter: adapterOver(sql, options),
    transactionOptions: { maxWait: 30_000, timeout: 30_000 },
  });
}
