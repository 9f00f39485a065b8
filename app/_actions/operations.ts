"use server";

import type { Intervention } from "@/server/operations/interventions.ts";
import { services } from "@/server/running.ts";
import { read, write } from "../_lib/action.ts";

export async function intervene(input: Intervention) {
  return write((viewer) => services().intervene(viewer, input));
}

export async function correctionForm(requestId: string) {
  return read((viewer) => services().correctionForm(viewer, requestId));
}
