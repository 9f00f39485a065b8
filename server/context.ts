import type { Sql } from "postgres";
import { assemble } from "../engine/engine.ts";
import type { Plugin } from "../engine/plugins.ts";
import type { PrismaClient } from "./database/generated/client.ts";
import type { Database } from "./database/open.ts";
import { prismaOver } from "./database/prisma.ts";
import { directory } from "./directory/for-engine.ts";
import { Live } from "./live.ts";

/** What every use case is given. */
export interface Context extends ReturnType<typeof assemble> {
  sql: Sql;
  prisma: PrismaClient;
  live: Live;
  secret: string;
  /** Only `npm run demo` sets it, and only on loopback. */
  demo: boolean;
}

export interface ContextOptions {
  database: Database;
  secret: string;
  plugins?: Plugin[];
  demo?: boolean;
  now?(): Date;
}

export function createContext({ database, secret, plugins, demo = false, now }: ContextOptions): Context {
  const { sql } = database;
  const live = new Live(database);
  const parts = assemble({ sql, plugins, directory, now, onCommit: (requestId) => live.announce(requestId) });
  return { ...parts, sql, prisma: prismaOver(sql), live, secret, demo };
}
