import { randomUUID } from "node:crypto";

const perMs = 0x1000;
let lastMs = 0;
let count = 0;
let time = "";

/**
 * A version 7 UUID, each greater than the last (RFC 9562, method 1). The `uuid` package asks the system for randomness
 * on every call, which took a fourteenth of the engine's time; `randomUUID` draws on a pool.
 */
export function newId(): string {
  const now = Date.now();
  if (now > lastMs || ++count === perMs) {
    lastMs = Math.max(now, lastMs + 1);
    count = 0;
    const hex = lastMs.toString(16).padStart(12, "0");
    time = `${hex.slice(0, 8)}-${hex.slice(8)}`;
  }
  return `${time}-${(0x7000 + count).toString(16)}${randomUUID().slice(18)}`;
}
