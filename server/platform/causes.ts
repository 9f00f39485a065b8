import { isRefusal, Refusal, type RefusalCode, refusalKinds } from "../../engine/base/refusal.ts";
import { log } from "./log.ts";

// Why a process could not continue, as a member is told it.

/** These name only an element, a limit or what is unbound. Any other may quote an expression, a value or a system's answer. */
const toldToAnyone: RefusalCode[] = ["no-route", "unbound", "limit-reached"];

export const isStuck = ({ code }: Refusal) => refusalKinds[code] === "cannot-continue";

/**
 * Nothing is stored of a refused call, so the whole cause goes to the log. Where fields are hidden from the member, even
 * the kind of failure could tell a value, and they get only `cause-withheld`.
 */
export function withoutCause(refusal: Refusal, { hidesFields }: { hidesFields: boolean }): Refusal {
  const { code, message, details } = refusal;
  if (!isStuck(refusal) || (!hidesFields && toldToAnyone.includes(code))) return refusal;
  log.warn({ code, cause: message }, "A member's call was refused because the process could not continue");
  const advice = "The cause is in the server's log, so ask an admin.";
  if (hidesFields) return new Refusal("cause-withheld", `The process could not continue. ${advice}`);
  const { element, variable } = details;
  const place = element ? ` at ${element}` : "";
  const unset = variable ? `: the variable "${variable}" is not set` : "";
  return new Refusal(code, `The process could not continue${place}${unset}. ${advice}`, {
    element,
    variable,
    withheld: true,
  });
}

/** For a start, or its preview. No field is hidden from a requester. */
export function withholdCause(error: unknown): never {
  throw isRefusal(error) ? withoutCause(error, { hidesFields: false }) : error;
}
