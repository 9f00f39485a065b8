"use server";

import { services } from "@/server/boot/running.ts";
import type { SavingDraft } from "@/server/requests/drafts.ts";
import { read, write } from "../_lib/action.ts";

/** The form's page is not sent again: it already shows what was saved. */
export async function saveDraft(input: SavingDraft) {
  return read((viewer) => services().saveDraft(viewer, input));
}

export async function deleteDraft(draftId: string) {
  return write((viewer) => services().deleteDraft(viewer, draftId));
}
