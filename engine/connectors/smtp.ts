import type { Socket } from "node:net";
import { createTransport } from "nodemailer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import { isLoopback } from "./allowed-hosts.ts";

// What mail components and the product's own notifications share.

export interface MailServer {
  smtpUrl: string;
  from: { name: string; address: string };
}

const timeouts = { dnsTimeout: 10_000, connectionTimeout: 10_000, greetingTimeout: 15_000, socketTimeout: 60_000 };

/** A password never crosses a network in the clear. */
export function transportTo({ smtpUrl }: MailServer, socket?: Socket) {
  const { password, hostname } = new URL(smtpUrl);
  return createTransport({ ...timeouts, requireTLS: password !== "" && !isLoopback(hostname), url: smtpUrl, socket });
}

/**
 * At any stage, a reply of 5yz means that the same mail should not be sent again (RFC 5321, 4.2.1). The exception is 552 for
 * a recipient, by which old servers mean 452 (4.5.3.1.10).
 */
export const isPermanentReply = ({ responseCode = 0, command }: { responseCode?: number; command?: string }) =>
  responseCode >= 500 && !(responseCode === 552 && command === "RCPT TO");

export const messageIdOf = (id: string, { from }: MailServer) => `<${id}@${from.address.split("@").at(-1)}>`;

/** Keeps out-of-office replies away (RFC 3834). */
export const automatic = { "Auto-Submitted": "auto-generated" };

export const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

/** Nodemailer passes on text that looks like an encoded word, and the reader's program would decode it. */
export const headerText = (text: string) => (text.includes("=?") ? encodeWord(oneLine(text), "Q", 52) : oneLine(text));
