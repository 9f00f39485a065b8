import { componentLimits } from "../model/component-settings.ts";
import { ComponentFailure } from "./failure.ts";
import { logIn, type Open } from "./postgres-login.ts";

/** A result is measured as JSON, which can be shorter than what the server sends. Past this, no result is worth reading. */
export const mostReceivedBytes = 4 * componentLimits.resultBytes;

export const rowsTooLarge = () =>
  new ComponentFailure("too-large", `its rows have more than ${componentLimits.resultBytes} bytes`);

/** A letter, and a length that counts its own four bytes. */
const headerBytes = 5;

/** Is given all that a server sends, in order, and answers whether a message that begins there is too long. */
function messageWatch(): (bytes: Buffer) => boolean {
  const header = Buffer.alloc(headerBytes);
  let filled = 0;
  let at = 0;
  return (bytes) => {
    while (at < bytes.length) {
      const copied = bytes.copy(header, filled, at);
      at += copied;
      filled = (filled + copied) % headerBytes;
      if (filled) break;
      const length = header.readUInt32BE(1);
      if (length > mostReceivedBytes) return true;
      at += Math.max(length - 4, 0);
    }
    at -= bytes.length;
    return false;
  };
}

/**
 * For a pool's `open` option. The driver holds a row, an error or a notice whole before anyone can count it, and one can
 * have a gigabyte. So the connection is closed as soon as such a message states its length.
 */
export const logInBounded: Open = async (...given) => {
  const ready = await logIn(...given);
  const { socket } = ready;
  const isTooLong = messageWatch();
  let deliver = socket.ondata;
  // The driver sets its reader when it takes the connection over, and first gives it the `rest`.
  const watched = (bytes: Buffer) => (isTooLong(bytes) ? socket.destroy(rowsTooLarge()) : deliver(bytes));
  Object.defineProperty(socket, "ondata", {
    configurable: true,
    get: () => deliver,
    set(reader) {
      deliver = reader;
      isTooLong(ready.rest);
      Object.defineProperty(socket, "ondata", { value: watched });
    },
  });
  return ready;
};
