import type { Keyholding } from "../runtime/keyholding.ts";

/** Who is calling. The engine believes it: authentication is the caller's job. */
export interface Actor {
  id: string;
  groups?: string[];
  /** Whose groups they are, for an actor with no `tenant`. Another tenant's group of the same name is another group. */
  groupsTenant?: string;
  /** When given, no other tenant's request exists for this call. "" is the absence of a tenant. */
  tenant?: string;
  /** Whether this call may decide someone else's task. It is recorded as an override. */
  mayOverride?: boolean;
  /** An admin, who may move, add and remove seats whatever a step offers its holders. */
  administers?: boolean;
  /** The people whose seats they may use just now. */
  standsInFor?: string[];
  /** For each of those, who made them the stand-in. They have no part in that person's requests. */
  standInNamers?: Record<string, string>;
  /** Who else can act as them, or as one of those namers. On such a person's request, the history says so. */
  keyholdings?: Keyholding[];
  /** An integration, which may complete any task that is not an approval, as the peers let it. */
  operates?: boolean;
  /** A program, which is never an approver: it decides an approval only as an override. */
  isServiceAccount?: boolean;
}

export const reachesTenant = (actor: Actor | undefined, tenant: string) =>
  actor?.tenant === undefined || actor.tenant === tenant;
