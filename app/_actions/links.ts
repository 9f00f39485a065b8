"use server";

import { services } from "@/server/boot/running.ts";
import type { Redeeming } from "@/server/sign-in/new-password.ts";
import type { SettingUp } from "@/server/sign-in/setup.ts";
import { answer } from "../_lib/action.ts";
import { currentSource } from "../_lib/source.ts";

// The only actions that need no sign-in. Anyone may ask for a link, and the others are authorized by its token.

export async function setUp(token: string, admin: SettingUp) {
  return answer(() => services().signIn.setUp(token, admin));
}

export async function redeemPasswordLink(input: Redeeming) {
  return answer(async () => services().signIn.redeemPasswordLink(input, await currentSource()));
}

export async function askForReset(id: string) {
  return answer(async () => services().signIn.askForReset({ id }, await currentSource()));
}
