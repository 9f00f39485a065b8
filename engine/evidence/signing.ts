import { createPrivateKey, createPublicKey, hkdfSync, type KeyObject, sign, verify } from "node:crypto";
import type { Signed } from "../base/hashes.ts";

// docs/evidence.md states these texts for other verifiers, so none of them ever changes.

export interface SigningKey {
  privateKey: KeyObject;
  publicKey: string;
}

/** So that the signature on an export cannot pass for a seal. */
type Purpose = "seal" | `export ${string}` | `number ${string}`;

const statement = (purpose: Purpose, request: string, { sequence, hash }: Pick<Signed, "sequence" | "hash">) =>
  Buffer.from(`countersign ${purpose}\n${request}\n${sequence}\n${hash}`);

/** RFC 8410's header of an Ed25519 private key, which 32 bytes follow. */
const pkcs8Header = Buffer.from("302e020100300506032b657004220420", "hex");

export function signingKeyFrom(secret: string): SigningKey {
  const seed = Buffer.from(hkdfSync("sha256", secret, "", "countersign evidence", 32));
  const privateKey = createPrivateKey({ key: Buffer.concat([pkcs8Header, seed]), format: "der", type: "pkcs8" });
  return { privateKey, publicKey: createPublicKey(privateKey).export({ format: "jwk" }).x ?? "" };
}

export function signed(
  key: SigningKey,
  purpose: Purpose,
  request: string,
  head: Pick<Signed, "sequence" | "hash">,
): Signed {
  const signature = sign(null, statement(purpose, request, head), key.privateKey).toString("base64url");
  return { sequence: head.sequence, hash: head.hash, key: key.publicKey, signature };
}

export function isGenuine(purpose: Purpose, request: string, claim: Signed): boolean {
  const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: claim.key }, format: "jwk" });
  return verify(null, statement(purpose, request, claim), key, Buffer.from(claim.signature, "base64url"));
}
