import type { IncomingMessage } from "node:http";
import { BlockList, isIP, isIPv6 } from "node:net";
import { z } from "zod";
import { log } from "./log.ts";

/** Where a call came from, as far as it can be known. */
export interface Source {
  /** One machine or household: an IPv4 address, or an IPv6 /64. */
  address: string;
  /** What holds every address that this caller could pass as: an IPv6 /48, or a proxy that is not trusted. */
  network: string;
  /** The random value of a browser's own cookie. */
  browser?: string;
}

/** Of a call that did not come over the network. */
export const noSource: Source = { address: "this server", network: "this server" };

const familyOf = (address: string) => (isIPv6(address) ? "ipv6" : "ipv4");

export const proxiesSchema = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .pipe(z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "must be like 127.0.0.1,10.0.0.0/8")));

/** Some proxies add a port, and a server that listens on `::` sees IPv4 callers as IPv6 addresses. */
function plainAddress(text = ""): string | undefined {
  const address = text.trim().replace(/^\[(.+)\](:\d+)?$|^([\d.]+):\d+$/, "$1$3");
  const plain = address.replace(/^::ffff:(?=\d+\.)|%.*$/gi, "");
  return isIP(plain) ? plain : undefined;
}

function prefixOf(address: string, bits: 48 | 64): string {
  if (!isIPv6(address)) return address;
  const halves = new URL(`http://[${address}]`).hostname.slice(1, -1).split("::");
  const [head = [], tail = []] = halves.map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups.slice(0, bits / 16).join(":")}::/${bits}`;
}

/**
 * Follows X-Forwarded-For from its end, for as long as a trusted proxy wrote it. What anyone else says there only tells
 * the callers within their own network apart, so a lie cannot leave that network or pass for someone outside it.
 */
export function sourceFinder(trustedProxies: string[] = []) {
  const trusted = new BlockList();
  for (const [address = "", bits] of trustedProxies.map((proxy) => proxy.split("/"))) {
    if (bits) trusted.addSubnet(address, Number(bits), familyOf(address));
    else trusted.addAddress(address, familyOf(address));
  }
  let hasAdvised = trustedProxies.length > 0;
  return (peer: string | undefined, forwardedFor = ""): Source => {
    const hops = forwardedFor.split(",");
    let caller = plainAddress(peer);
    if (!caller) return noSource;
    let claimed = plainAddress(hops.pop());
    while (claimed && trusted.check(caller, familyOf(caller))) [caller, claimed] = [claimed, plainAddress(hops.pop())];
    const source = { address: prefixOf(caller, 64), network: prefixOf(caller, 48) };
    if (!claimed) return source;
    if (!hasAdvised) log.warn(`If ${caller} is your proxy, name it in COUNTERSIGN_TRUSTED_PROXIES`);
    hasAdvised = true;
    return { ...source, address: `${prefixOf(claimed, 64)} via ${source.address}` };
  };
}

// Next gives its routes no socket, so the source travels as a header, in place of any that the caller sent.

const header = "x-countersign-source";

export function noteSource(request: IncomingMessage, { address, network }: Source): void {
  const value = `${address};${network}`;
  const { headers, rawHeaders } = request;
  headers[header] = value;
  // Hono reads the raw list, which is names and values in turn.
  const others = rawHeaders.filter((_, index) => rawHeaders[index - (index % 2)]?.toLowerCase() !== header);
  request.rawHeaders = [...others, header, value];
}

export function sourceIn(headers: Pick<Headers, "get">): Source {
  const [address, network] = headers.get(header)?.split(";") ?? [];
  return address && network ? { address, network } : noSource;
}
