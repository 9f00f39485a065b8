"use server";

import { services } from "@/server/boot/running.ts";
import type { Marking } from "@/server/notifications/list.ts";
import type { SettingsChange } from "@/server/notifications/preferences.ts";
import { write } from "../_lib/action.ts";

export async function markRead(input: Marking) {
  return write((viewer) => services().markRead(viewer, input));
}

export async function saveNotificationSettings(input: SettingsChange) {
  return write((viewer) => services().saveNotificationSettings(viewer, input));
}
