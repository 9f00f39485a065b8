"use server";

import { services } from "@/server/boot/running.ts";
import type { RouteQuestion } from "@/server/processes/route-preview.ts";
import type { StepChange } from "@/server/processes/step-settings.ts";
import { read, write } from "../_lib/action.ts";

export async function saveStepSettings(input: StepChange) {
  return write((viewer) => services().saveStepSettings(viewer, input));
}

export async function routeAhead(input: RouteQuestion) {
  return read((viewer) => services().routeAhead(viewer, input));
}
