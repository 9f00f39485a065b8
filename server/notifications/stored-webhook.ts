import { decrypt, encrypt } from "../platform/keyed.ts";

// A webhook's key lets its reader forge our calls, and its address can hold a key too, so both are stored encrypted.

interface Endpoint {
  url: string;
  secret: string;
}

/** The origin stays readable, so that an endpoint can still be recognised if the secret is lost. */
export const encryptAddress = (secret: string, url: string) => encrypt(secret, url, new URL(url).origin);

export const encryptWebhook = (secret: string, webhook: Endpoint): Endpoint => ({
  url: encryptAddress(secret, webhook.url),
  secret: encrypt(secret, webhook.secret),
});

/** Undefined if it was stored under another secret. */
export function decryptWebhook(secret: string, stored: Endpoint): Endpoint | undefined {
  const [url, key] = [decrypt(secret, stored.url), decrypt(secret, stored.secret)];
  return url && key ? { url, secret: key } : undefined;
}

export const lostKey = "Its key was lost with the server's former secret. Delete the endpoint, and add it again.";
