/** Who is calling. The engine believes it: authentication is the caller's job. */
export interface Actor {
  id: string;
  groups?: string[];
  /** When given, no other tenant's request exists for this call. "" is the absence of a tenant. */
  tenant?: string;
  /** Whether this call may decide someone else's task. It is recorded as an override. */
  mayOverride?: boolean;
}
