import { z } from "zod";
import { Refusal } from "../base/refusal.ts";

export const hostAndPort = ({ hostname, port, protocol }: URL) =>
  `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;

const isHostAndPort = (entry: string) => /^[^\s/\\@?#*]+:\d+$/.test(entry) && URL.canParse(`http://${entry}`);

/** Entries pass through the same parser as the addresses that they are compared with. */
export const allowedHostsSchema = z
  .string()
  .transform((list) => list.split(",").flatMap((entry) => entry.trim() || []))
  .pipe(
    z.array(
      z
        .string()
        .refine(isHostAndPort, "must list host:port pairs, such as erp.example.com:443, with commas between")
        .transform((entry) => hostAndPort(new URL(`http://${entry}`))),
    ),
  );

export function requireAllowedHost(allowedHosts: string[], url: string): void {
  const host = hostAndPort(new URL(url));
  if (!allowedHosts.includes(host))
    throw new Refusal("host-not-allowed", `${host} is not in COUNTERSIGN_ALLOWED_HOSTS.`, { host });
}

/** Whether a host name or address, with no port, can only mean this machine. */
export const isLoopback = (host: string) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
