import { createRequire } from "node:module";
import { Duplex } from "node:stream";
import { type MessagePort, Worker } from "node:worker_threads";
import type { PGlite } from "@electric-sql/pglite";
import type { Sql } from "postgres";
import { singleConnection } from "../../platform/database/pool.ts";
import { messageSplitter } from "../../platform/database/wire.ts";

/** The first bytes of a connection that only asks to cancel another's query. */
const cancelRequest = 80877102;

/**
 * A second embedded database, which opens when it is first asked. PGlite blocks its thread and cannot cancel a query.
 * So each connection is a thread, and a slow statement ends as a crash would end it, while the inbox keeps answering.
 */
export function threadedDatabase(folder: string): Sql {
  let lastEnded: Promise<unknown> = Promise.resolve();

  function socket(): Duplex {
    const split = messageSplitter();
    let thread: Worker | undefined;
    return new Duplex({
      read() {},
      write(chunk: Buffer, _encoding, done) {
        const messages = split(chunk);
        if (!messages.length) return done();
        if (!thread && messages.readInt32BE(4) === cancelRequest) return void this.destroy();
        lastEnded.then(() => {
          if (this.destroyed) return;
          thread ??= startThread(folder, this);
          thread.postMessage(Uint8Array.from(messages));
          done();
        });
      },
      final(done) {
        this.push(null);
        done();
      },
      destroy(error, done) {
        if (thread) lastEnded = thread.terminate();
        done(error);
      },
    });
  }
  return singleConnection({ socket, cancel_timeout: 0.1 });
}

function startThread(folder: string, socket: Duplex): Worker {
  const library = createRequire(import.meta.url).resolve("@electric-sql/pglite");
  const program = `const { parentPort, workerData } = require("node:worker_threads");
    (${serve})(parentPort, require(workerData.library).PGlite, workerData.folder);`;
  return new Worker(program, { eval: true, workerData: { library, folder }, execArgv: [] })
    .on("message", (answer: Uint8Array) => answer.length && socket.push(Buffer.from(answer)))
    .on("error", (error) => socket.destroy(error));
}

/** Sent to its thread as source text, so it can use nothing from outside itself. */
async function serve(port: MessagePort, Database: typeof PGlite, folder: string): Promise<void> {
  const database = await Database.create(folder);
  // It is never closed, so without this each opening would replay all that was ever written.
  await database.exec("checkpoint");
  port.on("message", (messages: Uint8Array) => port.postMessage(database.execProtocolRawSync(messages).slice()));
}
