"use server";

import { services } from "@/server/boot/running.ts";
import type { DraftTrialInput } from "@/server/processes/drafts/lookups.ts";
import { read } from "../_lib/action.ts";

export async function draftNames(input: { draftId: string; people: string[]; groups: string[] }) {
  return read((viewer) => services().draftNames(viewer, input));
}

export async function draftChoices(draftId: string) {
  return read((viewer) => services().draftChoices(viewer, draftId));
}

export async function tryDraftPolicy(input: DraftTrialInput) {
  return read((viewer) => services().tryDraftPolicy(viewer, input));
}
