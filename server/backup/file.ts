import { createHash, randomBytes } from "node:crypto";
import { createWriteStream } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { type Batch, type Contents, manifestSchema } from "./contents.ts";

// A backup is gzipped JSON, one value a line: the manifest, batches of rows, and the SHA-256 of all lines before.

const format = "countersign-backup";
const formatVersion = 1;
const opening = Buffer.from(`{"format":"${format}"`);

const notABackup = () => new Error("It is not a Countersign backup, or it has been unpacked.");
const cutShort = () => new Error("It is cut short.");
const damaged = () => new Error("It is damaged: it does not match its checksum.");

/** Nothing appears at `path` unless all of it is on disk. */
export async function writeBackup(path: string, { manifest, batches }: Contents): Promise<void> {
  async function* lines() {
    const hash = createHash("sha256");
    const hashed = (value: object) => {
      const line = Buffer.from(`${JSON.stringify(value)}\n`);
      hash.update(line);
      return line;
    };
    yield hashed({ format, formatVersion, ...manifest });
    for await (const batch of batches) yield hashed(batch);
    yield `${JSON.stringify({ sha256: hash.digest("hex") })}\n`;
  }
  const partial = `${path}.${randomBytes(4).toString("hex")}.partial`;
  try {
    await pipeline(
      lines,
      createGzip({ level: 3 }),
      createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true }),
    );
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function withBackup<Result>(path: string, use: (contents: Contents) => Promise<Result>): Promise<Result> {
  const lines = linesOf(path);
  const hash = createHash("sha256");
  async function* batches(): AsyncGenerator<Batch> {
    for await (const line of lines) {
      const value = parsed(line);
      if (value.table) {
        hash.update(line);
        yield value;
      } else if (value.sha256 === hash.digest("hex") && (await lines.next()).done) return;
      else throw damaged();
    }
    throw cutShort();
  }
  try {
    const { value: first } = await lines.next();
    if (!first) throw cutShort();
    hash.update(first);
    const header = parsed(first);
    if (header.formatVersion > formatVersion) throw new Error("It is from a newer Countersign. Upgrade first.");
    const { data: manifest } = manifestSchema.safeParse(header);
    if (!manifest) throw damaged();
    return await use({ manifest, batches: batches() });
  } finally {
    await lines.return();
  }
}

function parsed(line: Buffer) {
  try {
    return JSON.parse(line.toString()) ?? {};
  } catch {
    throw damaged();
  }
}

/** Each with its newline. `readline` would also split at separators that JSON leaves unescaped. */
async function* linesOf(path: string): AsyncGenerator<Buffer, void> {
  const file = (await open(path)).createReadStream();
  const text = file.pipe(createGunzip({ chunkSize: 2 ** 16 }));
  file.on("error", (error) => text.destroy(error));
  let parts: Buffer[] = [];
  let hasBegun = false;
  try {
    for await (let chunk of text as AsyncIterable<Buffer>) {
      if (!hasBegun && !chunk.subarray(0, opening.length).equals(opening.subarray(0, chunk.length))) throw notABackup();
      hasBegun = true;
      for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n")) {
        yield Buffer.concat([...parts, chunk.subarray(0, end + 1)]);
        [parts, chunk] = [[], chunk.subarray(end + 1)];
      }
      if (chunk.length) parts.push(chunk);
    }
    if (parts.length) throw cutShort();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "Z_BUF_ERROR") throw cutShort();
    if (code === "Z_DATA_ERROR") throw !hasBegun && message === "incorrect header check" ? notABackup() : damaged();
    throw error;
  } finally {
    file.destroy();
  }
}
