import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdir, realpath, rm, symlink } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * Keeps a second process out of a folder: PGlite has no lock, and two writers lose rows. The lock is a listening
 * socket, so it ends with its process, however that ends.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const path = await realpath(folder);
  const inUse = new Error(`${path} is in use by another Countersign. Stop that one, or set COUNTERSIGN_DATA_DIR.`);
  if (process.platform === "win32") {
    const pipe = `\\\\.\\pipe\\countersign-${createHash("sha256").update(path).digest("hex")}`;
    const server = await listen(pipe).catch(() => Promise.reject(inUse));
    return async () => void server.close();
  }

  const name = `lock-${randomBytes(6).toString("hex")}`;
  // A socket's path can have only about 100 bytes, so the folder is reached through a short link.
  const link = join(tmpdir(), name);
  await symlink(path, link);
  try {
    // Listening before looking means that of two simultaneous starts at least one sees the other.
    const server = await listen(join(link, name));
    const unlock = async () => {
      server.close();
      await rm(join(path, name), { force: true });
    };
    for (const other of (await readdir(path)).filter((entry) => /^lock-[0-9a-f]{12}$/.test(entry) && entry !== name)) {
      if (await answers(join(link, other))) {
        await unlock();
        throw inUse;
      }
      await rm(join(path, other), { force: true });
    }
    return unlock;
  } finally {
    await rm(link);
  }
}

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), "listening");
  return server;
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    socket.destroy();
  }
}
