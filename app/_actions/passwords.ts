"use server";

import { services } from "@/server/boot/running.ts";
import type { Redeeming } from "@/server/directory/password-links.ts";
import type { PasswordChange } from "@/server/sign-in/new-password.ts";
import { answer, read } from "../_lib/action.ts";

/** The page is not sent again: this ends its sign-in, and the browser makes a new one first. */
export async function changePassword(input: PasswordChange) {
  return read((viewer) => services().changePassword(viewer, input));
}

export async function createPasswordLink(personId: string) {
  return read((viewer) => services().createPasswordLink(viewer, personId));
}

/** Authorized by the link's token. */
export async function redeemPasswordLink(input: Redeeming) {
  return answer(() => services().redeemPasswordLink(input));
}
