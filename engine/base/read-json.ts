import { limits } from "./limits.ts";
import type { Value, ValueMap } from "./value.ts";

export interface JsonReading {
  /** Items of lists and members of maps, in all. */
  mostItems: number;
  number(written: string): unknown;
  /** Whether a name may be repeated with these two values. */
  isSame(first: Value, second: Value): boolean;
}

/** Leaves room for what a body wraps around a variable, whose own depth is refused by its name. */
const mostDepth = 2 * limits.jsonDepth;
const numeral = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const keywords = Object.entries({ true: true, false: false, null: null });

/**
 * `JSON.parse` on Node.js 20 shows nobody a number's digits or a repeated name. The libraries that do build each text a
 * character at a time, at 32 bytes of heap apiece, and cannot be stopped at a limit.
 *
 * Throws a `SyntaxError` for what is not JSON, and a `RangeError` for what is too much.
 */
export function readJson(text: string, { mostItems, number, isSame }: JsonReading): unknown {
  let at = 0;
  let items = 0;

  function fail(wanted: string): never {
    const found = at < text.length ? JSON.stringify(text[at]) : "the end";
    throw new SyntaxError(`${wanted} is expected at position ${at}, but there is ${found}`);
  }

  function peek(): string | undefined {
    while (text[at] === " " || text[at] === "\n" || text[at] === "\r" || text[at] === "\t") at++;
    return text[at];
  }

  function accept(sign: string): boolean {
    if (peek() !== sign) return false;
    at++;
    return true;
  }

  function string(): string {
    const start = at;
    at = endOfString(text, start);
    if (at > text.length) fail("a closing quote");
    try {
      // Also makes a copy. A slice would keep the whole text in memory.
      return JSON.parse(text.slice(start, at));
    } catch {
      throw new SyntaxError(`the text at position ${start} has a control character or a wrong escape`);
    }
  }

  function eachItem(closing: string, depth: number, read: () => void): void {
    if (depth >= mostDepth) throw new RangeError(`it is nested more than ${limits.jsonDepth} deep`);
    if (accept(closing)) return;
    do {
      if (++items > mostItems) throw new RangeError(`it has more than ${mostItems} items in its lists and maps`);
      read();
    } while (accept(","));
    if (!accept(closing)) fail(`"," or "${closing}"`);
  }

  function member(map: ValueMap, depth: number): void {
    const name = peek() === '"' ? string() : fail("a name in quotes");
    if (!accept(":")) fail('":"');
    const read = value(depth);
    if (Object.hasOwn(map, name) && !isSame(map[name] as Value, read))
      throw new SyntaxError(`the name ${JSON.stringify(name.slice(0, 60))} has two values`);
    if (name !== "__proto__") map[name] = read;
    else Object.defineProperty(map, name, { value: read, enumerable: true, writable: true, configurable: true });
  }

  function value(depth: number): Value {
    if (peek() === '"') return string();
    if (accept("[")) {
      const list: Value[] = [];
      eachItem("]", depth, () => list.push(value(depth + 1)));
      // A list that was pushed to has room for 16 more.
      return list.slice();
    }
    if (accept("{")) {
      const map: ValueMap = {};
      eachItem("}", depth, () => member(map, depth + 1));
      return map;
    }
    const start = at;
    numeral.lastIndex = start;
    if (numeral.test(text)) {
      at = numeral.lastIndex;
      return number(text.slice(start, at)) as Value;
    }
    const [word, meaning] = keywords.find(([each]) => text.startsWith(each, start)) ?? fail("a value");
    at += word.length;
    return meaning;
  }

  const whole = value(0);
  return peek() === undefined ? whole : fail("the end");
}

/** Just after the quote that closes the one at `start`, or past the end if none does. */
function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length + 1;
}

/** The items of its lists and maps, counted without making them. */
export function itemsInJson(text: string): number {
  let items = 0;
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    if (sign === '"') at = endOfString(text, at) - 1;
    else if (sign === "," || (sign === "[" && text[at + 1] !== "]") || (sign === "{" && text[at + 1] !== "}")) items++;
  }
  return items;
}
