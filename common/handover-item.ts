import type { RefusalCode } from "../engine/base/refusal.ts";

/** Those that give the successor rights of their own, so that an admin may leave them out. */
export const optionalKinds = ["group", "process-admin", "starter"] as const;

export const itemKinds = [
  ...(["task", "later-step", "rule"] as const),
  ...optionalKinds,
  ...(["stand-in", "report", "department", "trigger", "token"] as const),
] as const;

/** One thing that depends on a leaver. */
export interface HandoverItem {
  kind: (typeof itemKinds)[number];
  /** Of the request, process, group, stand-in, person, department or token. */
  id: string;
  name: string;
  /** The step, the binding, the days, or the token's account. Of a group, the step because of which it stays. */
  detail?: string;
  /** Of a group: it has no other active member. */
  isAlone?: boolean;
  /** Set on the report who is the successor: the name of the manager whom they get, or null if they get none. */
  reportsTo?: string | null;
  /** Why it stays as it is. */
  refused?:
    | RefusalCode
    | ("in-expression" | "in-field" | "in-trigger")
    | ("own-manager" | "own-stand-in" | "already-member" | "asked-together" | "left-out" | "seen-secret");
}

const mostShownItems = 50;

/** Those that stay come first, because they are what the admin must still see to. All that can be left out are shown. */
export const shownOfKind = (items: HandoverItem[], kind: HandoverItem["kind"]) =>
  items
    .filter((item) => item.kind === kind)
    .sort((a, b) => Number(!a.refused) - Number(!b.refused))
    .slice(0, optionalKinds.some((each) => each === kind) ? undefined : mostShownItems);
