"use server";

import { services } from "@/server/boot/running.ts";
import type { ServiceAccountChange, ServiceAccountInput } from "@/server/directory/service-accounts.ts";
import type { TokenInput } from "@/server/directory/tokens.ts";
import { write } from "../_lib/action.ts";

export async function createServiceAccount(input: ServiceAccountInput) {
  return write((viewer) => services().createServiceAccount(viewer, input));
}

export async function updateServiceAccount(input: ServiceAccountChange) {
  return write((viewer) => services().updateServiceAccount(viewer, input));
}

export async function createToken(input: TokenInput) {
  return write((viewer) => services().createToken(viewer, input));
}

export async function revokeToken(tokenId: string) {
  return write((viewer) => services().revokeToken(viewer, tokenId));
}
