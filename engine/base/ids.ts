import { randomInt } from "node:crypto";
import { realTime } from "./clock.ts";

const digits = (value: number, length: number) => value.toString(32).padStart(length, "0");
const countEnd = 32 ** 5;

let lastMs = 0;
let count = 0;
let prefix = "";

/**
 * Twenty characters, each id greater than the last and than any version 7 UUID: the time, and a number that begins each
 * millisecond with 54 random bits. A request stores some 150 ids, so a UUID's 36 characters would add a fifth to its size.
 * An id is no secret, since the next one can be guessed.
 */
export function newId(): string {
  const now = realTime();
  if (now > lastMs || ++count === countEnd) {
    lastMs = Math.max(now, lastMs + 1);
    count = randomInt(countEnd / 2);
    prefix = digits(lastMs, 9) + digits(randomInt(32 ** 6), 6);
  }
  return prefix + digits(count, 5);
}
