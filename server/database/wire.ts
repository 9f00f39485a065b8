import { Duplex } from "node:stream";
import type { PGlite } from "@electric-sql/pglite";

/** A socket-like stream into PGlite, which must be handed whole protocol messages. */
export function wireTo(database: PGlite): Duplex {
  let buffered = Buffer.alloc(0);
  // Every message but the first has a type byte before its length.
  let typeBytes = 0;

  const takeWholeMessages = (): Buffer => {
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

  return new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      buffered = Buffer.concat([buffered, chunk]);
      const messages = takeWholeMessages();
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
