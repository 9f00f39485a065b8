import { Duplex } from "node:stream";
import type { PGlite } from "@electric-sql/pglite";

/** PGlite must be handed whole protocol messages. This takes a connection's next bytes, and gives those that are whole. */
export function messageSplitter(): (chunk: Buffer) => Buffer {
  let buffered = Buffer.alloc(0);
  // Every message but the first has a type byte before its length.
  let typeBytes = 0;

  return (chunk) => {
    buffered = Buffer.concat([buffered, chunk]);
    let end = 0;
    while (buffered.length >= end + typeBytes + 4) {
      const next = end + typeBytes + buffered.readInt32BE(end + typeBytes);
      if (next > buffered.length) break;
      end = next;
      typeBytes = 1;
    }
    const messages = buffered.subarray(0, end);
    buffered = buffered.subarray(end);
    return messages;
  };
}

/** A socket-like stream into PGlite. */
export function wireTo(database: PGlite): Duplex {
  const split = messageSplitter();
  return new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      const messages = split(chunk);
      // PGlite blocks while it works, so other events get a turn between queries.
      setImmediate(() => {
        try {
          const answer = messages.length ? database.execProtocolRawSync(messages) : undefined;
          if (answer?.length) this.push(answer);
          done();
        } catch (error) {
          done(error as Error);
        }
      });
    },
    final(done) {
      this.push(null);
      done();
    },
    destroy(error, done) {
      // The backend outlives the connection, so the next one must find it clean.
      const reset = async () => {
        if (database.closed) return;
        await database.exec("rollback");
        await database.exec("discard all");
      };
      reset().then(() => done(error), done);
    },
  });
}
