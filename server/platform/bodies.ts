import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../../engine/base/refusal.ts";
import { Budget, busy } from "./budget.ts";
import { log } from "./log.ts";
import { nextTurn } from "./pacing.ts";

// Every door takes a call's body here. A large one arrives on disk, and only when it is all there does it wait for its
// turn in memory. So a slow sender holds nothing that others need, and any number of quick ones hold a fixed amount.

/** Listed for users in docs/operations.md. Parsed, a body can take twenty times its bytes. */
const most = { smallBody: 2 ** 16, smallBodies: 2 * 2 ** 20, largeBodies: 8 * 2 ** 20, onDisk: 2 ** 30 };

export const pieceBytes = 2 ** 18;

/** A long poll keeps its body while it waits, and a forwarded action's is held twice. Neither may wait behind other calls. */
type Kind = "call" | "poll" | "forwarded";

export interface Arrival {
  /** Who sends it, or else from where. */
  sender: string;
  limit: number;
  /** Its `Content-Length`, if it has one. */
  stated?: string | null;
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  kind?: Kind;
}

export function checkBodySize(size: number, limit: number): void {
  const megabytes = limit / 2 ** 20;
  if (size > limit) throw new Refusal("too-large", `The body can have at most ${megabytes} MB.`, { megabytes });
}

/** Whether it is sure to stay in memory, so that it may be read in whatever way is quickest. */
export const isSmall = (stated: Arrival["stated"]) => Boolean(stated) && Number(stated) <= most.smallBody;

/** A body that has arrived. */
export interface Body {
  readonly size: number;
  /** Of `pieceBytes` each, but for the last. */
  pieces(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export function bodyOf(bytes: Uint8Array): Body {
  return {
    size: bytes.length,
    *pieces() {
      for (let at = 0; at < bytes.length; at += pieceBytes) yield bytes.subarray(at, at + pieceBytes);
    },
  };
}

export interface ReceivedBody extends Body {
  /** Waits for room in memory, which it holds until the call ends. */
  whole(): Promise<Buffer<ArrayBuffer>>;
}

/** The bodies that one process has in hand. */
export class Intake {
  readonly #onDisk: number;
  readonly #spools = new Set<Spool>();
  #spooled = 0;
  readonly #budgets = new Map<string, Budget>();

  constructor(onDisk = most.onDisk) {
    this.#onDisk = onDisk;
  }

  async receive<Result>(arrival: Arrival, use: (body: ReceivedBody) => Promise<Result>): Promise<Result> {
    const { sender, limit, stated, chunks } = arrival;
    checkBodySize(Number(stated), limit);
    const inMemory: Uint8Array[] = [];
    let size = 0;
    let spool: Spool | undefined;
    let giveBack: (() => void) | undefined;
    try {
      for await (const chunk of unbroken(chunks)) {
        size += chunk.length;
        checkBodySize(size, limit);
        inMemory.push(chunk);
        // Sent a byte at a time, each would take a hundred.
        if (inMemory.length > 100) inMemory.push(Buffer.concat(inMemory.splice(0)));
        if (size <= most.smallBody) continue;
        spool ??= await Spool.open(sender);
        await this.#spill(spool, inMemory.splice(0));
        await nextTurn();
      }
      if (spool) spool.hasArrived = true;
      if (spool?.isClosed) throw busy();
      const file = spool;
      return await use({
        size,
        pieces: () => file?.pieces() ?? bodyOf(Buffer.concat(inMemory)).pieces(),
        whole: async () => {
          if (size) giveBack ??= await this.#budgetFor(arrival, size).take(sender, size);
          return file ? file.read(0, size) : Buffer.concat(inMemory);
        },
      });
    } finally {
      giveBack?.();
      if (spool) this.#drop(spool);
    }
  }

  #budgetFor({ kind = "call" }: Arrival, size: number): Budget {
    const total = size <= most.smallBody ? most.smallBodies : most.largeBodies;
    const budget = this.#budgets.get(`${kind} ${total}`) ?? new Budget(total);
    this.#budgets.set(`${kind} ${total}`, budget);
    return budget;
  }

  async #spill(spool: Spool, chunks: Uint8Array[]): Promise<void> {
    if (spool.isClosed) throw busy();
    this.#spools.add(spool);
    const before = spool.size;
    const writing = spool.append(chunks);
    this.#spooled += spool.size - before;
    while (this.#spooled > this.#onDisk && !spool.isClosed) this.#drop(this.#mostInTheWay() ?? spool);
    await writing;
  }

  /** Of the bodies that are still arriving, the oldest of the sender who has most on disk. */
  #mostInTheWay(): Spool | undefined {
    const bySender = new Map<string, number>();
    for (const { sender, size } of this.#spools) bySender.set(sender, (bySender.get(sender) ?? 0) + size);
    const held = ({ sender }: Spool) => bySender.get(sender) ?? 0;
    return [...this.#spools].filter(({ hasArrived }) => !hasArrived).sort((a, b) => held(b) - held(a))[0];
  }

  #drop(spool: Spool): void {
    if (this.#spools.delete(spool)) this.#spooled -= spool.size;
    spool.close();
  }
}

export const intake = new Intake();

/** A sender who hangs up is no fault of the server's. */
async function* unbroken(chunks: Arrival["chunks"]): AsyncGenerator<Uint8Array> {
  try {
    yield* chunks;
  } catch (cause) {
    throw new Refusal("invalid-input", "The body was cut off.", {}, { cause });
  }
}

function diskFailed(err: unknown): never {
  log.error({ err, folder: tmpdir() }, "A call's body could not be kept in the folder for temporary files");
  throw busy();
}

/** A temporary file with no name, so that nothing is left of it however the process ends. */
class Spool {
  readonly sender: string;
  size = 0;
  hasArrived = false;
  isClosed = false;
  readonly #file: FileHandle;

  static async open(sender: string): Promise<Spool> {
    const path = join(tmpdir(), `countersign-body-${randomUUID()}`);
    const file = await open(path, "wx+", 0o600).catch(diskFailed);
    await unlink(path);
    return new Spool(sender, file);
  }

  private constructor(sender: string, file: FileHandle) {
    this.sender = sender;
    this.#file = file;
  }

  async append(chunks: Uint8Array[]): Promise<void> {
    const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    this.size += length;
    const { bytesWritten } = await this.#file.writev(chunks).catch(diskFailed);
    if (bytesWritten < length) diskFailed(new Error("The disk is full."));
  }

  async read(start: number, length: number): Promise<Buffer<ArrayBuffer>> {
    const { buffer, bytesRead } = await this.#file.read(Buffer.alloc(length), 0, length, start).catch(diskFailed);
    return bytesRead < length ? diskFailed(new Error("The file is shorter than what was written.")) : buffer;
  }

  async *pieces(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < this.size; at += pieceBytes) yield await this.read(at, Math.min(pieceBytes, this.size - at));
  }

  /** A write that is under way ends first. */
  close(): void {
    if (!this.isClosed) this.#file.close().catch((err) => log.warn({ err }, "A temporary file could not be closed"));
    this.isClosed = true;
  }
}
