import { hash } from "node:crypto";

// docs/evidence.md states these for other verifiers, so neither ever changes.

export const sha256 = (data: string | Uint8Array) => hash("sha256", data);

/** An event's link in its request's chain. */
export const chained = (previous: string | undefined, text: string) => sha256(`${previous ?? ""}\n${text}`);

/** A request's chain, as far as one event, under a key. */
export interface Signed {
  sequence: number;
  hash: string;
  /** Ed25519, in base64url. */
  key: string;
  signature: string;
}
