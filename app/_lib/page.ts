import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { getTranslations } from "next-intl/server";
import { isRefusal, refusalKinds } from "@/engine/base/refusal.ts";
import type { Messages } from "@/messages/index.ts";

export interface PageProps<Param extends string = never> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export async function queryOf({
  searchParams,
}: Pick<PageProps, "searchParams">): Promise<Record<string, string | undefined>> {
  return Object.fromEntries(
    Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0] || undefined]),
  );
}

/** How much of a request the address asks for. */
export const extentIn = ({ of, lines, places, holder }: Record<string, string | undefined>, requestId: string) =>
  of === requestId ? { lines, places, holder } : {};

/** Undefined for what does not exist, is not this viewer's to see, or was asked for by a malformed address. */
export async function ifFound<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (isRefusal(error) && ["not-found", "forbidden", "bad-input"].includes(refusalKinds[error.code]))
      return undefined;
    throw error;
  }
}

export async function found<T>(reading: Promise<T>): Promise<T> {
  return (await ifFound(reading)) ?? notFound();
}

export function titled(key: keyof Messages["titles"]): () => Promise<Metadata> {
  return async () => ({ title: (await getTranslations("titles"))(key) });
}
