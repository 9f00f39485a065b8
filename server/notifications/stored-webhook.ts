import { decrypt, encrypt } from "../platform/keyed.ts";

// A webhook's key lets its reader forge our calls, and its address can hold a key too, so both are stored encrypted.

interface Endpoint {
  url: string;
  secret: string;
  /** Those that it had before, newest first. */
  formerSecrets: string[];
}

export interface StoredEndpoint {
  url: string;
  secret: string;
  formerSecret: string | null;
}

/** The origin stays readable, so that an endpoint can still be recognised if the secret is lost. */
export const encryptAddress = (secret: string, url: string) => encrypt(secret, url, new URL(url).origin);

export const encryptWebhook = (secret: string, webhook: Endpoint): StoredEndpoint => ({
  url: encryptAddress(secret, webhook.url),
  secret: encrypt(secret, webhook.secret),
  formerSecret: webhook.formerSecrets.length ? encrypt(secret, webhook.formerSecrets.join(" ")) : null,
});

/** Undefined if it was stored under another secret. */
export function decryptWebhook(secret: string, stored: StoredEndpoint): Endpoint | undefined {
  const [url, key] = [decrypt(secret, stored.url), decrypt(secret, stored.secret)];
  const formerSecrets = stored.formerSecret ? (decrypt(secret, stored.formerSecret)?.split(" ") ?? []) : [];
  return url && key ? { url, secret: key, formerSecrets } : undefined;
}

export const lostKey = "Its key was lost with the server's former secret. Delete the endpoint, and add it again.";
