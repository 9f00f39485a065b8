import fs from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import type { Sql } from "postgres";
import { stopAtCrash } from "./crash.ts";
import { lockFolder } from "./folder-lock.ts";
import { singleConnection } from "./pool.ts";
import { wireTo } from "./wire.ts";

export function poolOver(database: PGlite): Sql {
  return singleConnection({ socket: () => wireTo(database) });
}

export const hasEmbedded = (folder: string) => fs.existsSync(join(folder, "database"));

/** Keeps the copy that a move leaves behind out of use, where it would take votes that the server never sees. */
export async function markMoved(folder: string): Promise<void> {
  await writeFile(join(folder, "moved"), `${new Date().toISOString()}\n`, { flush: true });
}

interface Embedded {
  sql: Sql;
  /** Gives the cause, if the database ever stops by itself. Its files are then as after a power cut. */
  crashed: Promise<string>;
  close(): Promise<void>;
}

export async function openEmbedded(folder: string): Promise<Embedded> {
  // Only now, so that a node on a server does not spend the memory.
  const { openFiles } = await import("./embedded-files.ts");
  const moved = join(folder, "moved");
  if (fs.existsSync(moved))
    throw new Error(
      `The database in ${folder} was moved to a server. Set DATABASE_URL, or delete ${moved} to use the old copy.`,
    );
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(folder);
  let lastWords: string | undefined;
  const onStderr = (line: string) => {
    lastWords = /^[^[]*\[\d+\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1] ?? lastWords;
    return true;
  };
  const database = await openFiles(join(folder, "database"), onStderr).catch(async (cause) => {
    await unlock();
    // What PGlite throws may have no message at all.
    throw new Error(`The database in ${folder} cannot be opened. ${lastWords ?? cause?.message ?? ""}`.trim(), {
      cause,
    });
  });
  const sql = poolOver(database);
  let hasCrashed = false;
  const crashed = new Promise<string>((resolve) =>
    stopAtCrash(database, () => {
      hasCrashed = true;
      // Or a query that was waiting for the connection would hold up the stop until its own deadline.
      setImmediate(() => sql.end({ timeout: 0 }));
      resolve(lastWords ?? "It gave no cause");
    }),
  );
  return {
    sql,
    crashed,
    async close() {
      await sql.end({ timeout: 5 });
      if (!hasCrashed) await database.close();
      await unlock();
    },
  };
}

/** PGlite has no background workers: without this its tables and its log only ever grow. */
export async function maintain(sql: Sql): Promise<void> {
  await sql.unsafe("vacuum analyze").simple();
  await sql.unsafe("checkpoint").simple();
}
