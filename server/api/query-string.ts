import type { HonoRequest } from "hono";
import { Refusal } from "../../engine/base/refusal.ts";

/** Only the first value of a repeated parameter would be read. */
export function refuseRepeats(request: HonoRequest): void {
  const [name] = Object.entries(request.queries()).find(([, values]) => new Set(values).size > 1) ?? [];
  if (name !== undefined) throw new Refusal("invalid-input", `The parameter "${name}" is given more than once.`);
}

/** A filter that was ignored would answer with rows that the caller did not ask for. */
export function refuseUnknown(request: HonoRequest, known: string[]): void {
  const name = Object.keys(request.query()).find((each) => !known.includes(each));
  if (name === undefined) return;
  const others = known.length ? `It takes: ${known.join(", ")}.` : "It takes none.";
  throw new Refusal("invalid-input", `This call has no parameter "${name}". ${others}`);
}
