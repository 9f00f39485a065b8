import { randomUUID } from "node:crypto";
import { cookies, headers } from "next/headers";
import { services } from "@/server/boot/running.ts";
import { type Source, sourceIn } from "@/server/platform/source.ts";

const name = "browser";
const yearSeconds = 365 * 24 * 3600;

/**
 * Where this call comes from. The cookie outlives a sign-out and lets nobody in: it only tells this browser from a
 * stranger's at the same address.
 */
export async function currentSource(): Promise<Source> {
  const jar = await cookies();
  const browser = jar.get(name)?.value || randomUUID();
  const secure = services().settings.publicUrl?.startsWith("https:");
  jar.set(name, browser, { httpOnly: true, sameSite: "lax", secure, maxAge: yearSeconds });
  return { ...sourceIn(await headers()), browser };
}
