"use server";

import { getLocale } from "next-intl/server";
import { services } from "@/server/boot/running.ts";
import type { DraftChange, DraftCreation, DraftDiscard } from "@/server/processes/drafts/drafts.ts";
import type { DraftPublication } from "@/server/processes/drafts/publish.ts";
import type { TrialInput } from "@/server/requests/trial/trial.ts";
import { read, write } from "../_lib/action.ts";

// The design pages keep the draft in the browser, so few of these send the page again.

export async function createProcessDraft(input: DraftCreation, file?: File) {
  return read(async (viewer) =>
    services().createProcessDraft(viewer, { ...input, bytes: file && new Uint8Array(await file.arrayBuffer()) }),
  );
}

export async function readProcessDraft(draftId: string) {
  return read((viewer) => services().readProcessDraft(viewer, draftId));
}

export async function saveProcessDraft(input: DraftChange) {
  return read((viewer) => services().saveProcessDraft(viewer, input));
}

export async function checkProcessDraft(draftId: string) {
  return read((viewer) => services().checkProcessDraft(viewer, draftId));
}

export async function publishProcessDraft(input: DraftPublication) {
  return read((viewer) => services().publishProcessDraft(viewer, input));
}

export async function discardProcessDraft(input: DraftDiscard) {
  return write((viewer) => services().discardProcessDraft(viewer, input));
}

export async function compareDraft(draftId: string) {
  return read(async (viewer) => services().compareDraft(viewer, { draftId, locale: await getLocale() }));
}

export async function prepareTrial(draftId: string) {
  return read((viewer) => services().prepareTrial(viewer, draftId));
}

export async function tryDraft(input: TrialInput) {
  return read((viewer) => services().tryDraft(viewer, input));
}
