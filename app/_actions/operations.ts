"use server";

import { services } from "@/server/boot/running.ts";
import type { Intervention } from "@/server/monitoring/interventions.ts";
import { read, write } from "../_lib/action.ts";

export async function intervene(input: Intervention) {
  return write((viewer) => services().intervene(viewer, input));
}

export async function correctionForm(requestId: string) {
  return read((viewer) => services().correctionForm(viewer, requestId));
}
