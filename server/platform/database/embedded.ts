import fs from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import type { Sql } from "postgres";
import { stopAtCrash } from "./crash.ts";
import { lockFolder } from "./folder-lock.ts";
import { singleConnection } from "./pool.ts";
import { wireTo } from "./wire.ts";

interface EmscriptenFiles {
  NODEFS: { stream_ops: { fsync?(stream: { nfd?: number }): number } };
}

/** PGlite's file layer drops fsync, so a commit would be acknowledged before it is on disk. */
class SyncedFiles extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const result = await super.init(...args);
    result.emscriptenOpts.preRun?.push((module: unknown) => {
      (module as EmscriptenFiles).NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (nfd !== undefined) fs.fsyncSync(nfd);
        return 0;
      };
    });
    return result;
  }
}

const startParams = [...PGlite.defaultStartParams.filter((flag) => flag !== "-F"), "-c", "wal_sync_method=fsync"];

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

/** The major version of PostgreSQL that PGlite holds, which opens no other's files. */
const embeddedMajor = "19";

async function openFiles(files: string, onStderr: (line: string) => boolean): Promise<PGlite> {
  if (!fs.existsSync(files)) await initialize(files);
  const major = (await readFile(join(files, "PG_VERSION"), "utf8")).trim();
  if (major !== embeddedMajor)
    throw new Error(
      `Its files are PostgreSQL ${major}'s, and this Countersign has PostgreSQL ${embeddedMajor}. ` +
        'Run "countersign backup" with the version that made them, and then "countersign restore" into a new folder with this one.',
    );
  return PGlite.create({ fs: new SyncedFiles(files), startParams, onStderr });
}

/** Made beside its place and then moved, so that an interrupted first start leaves no half a database. */
async function initialize(files: string): Promise<void> {
  const draft = `${files}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create({ fs: new SyncedFiles(draft), startParams })).close();
  await rename(draft, files);
}

/** PGlite has no background workers: without this its tables and its log only ever grow. */
export async function maintain(sql: Sql): Promise<void> {
  await sql.unsafe("vacuum analyze").simple();
  await sql.unsafe("checkpoint").simple();
}
