import fs from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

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

/** The major version of PostgreSQL that PGlite holds, which opens no other's files. */
const embeddedMajor = "19";

export async function openFiles(files: string, onStderr: (line: string) => boolean): Promise<PGlite> {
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
