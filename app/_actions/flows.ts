"use server";

import type { Settling } from "@/server/flows/failed-starts.ts";
import type { Trying } from "@/server/flows/run.ts";
import type { TriggerInput } from "@/server/flows/triggers.ts";
import { services } from "@/server/running.ts";
import { read, write } from "../_lib/action.ts";

export async function runFlow(input: Trying) {
  return write((viewer) => services().runFlowByHand(viewer, input));
}

export async function addTrigger(input: TriggerInput) {
  return write((viewer) => services().addTriggerByHand(viewer, input));
}

export async function removeTrigger(id: string) {
  return write((viewer) => services().removeTrigger(viewer, id));
}

export async function settleFailedStart(input: Settling) {
  return write((viewer) => services().settleFailedStart(viewer, input));
}

export async function previewSchedule(when: string) {
  return read((viewer) => services().previewSchedule(viewer, when));
}

export async function connectorNames() {
  return read((viewer) => services().connectorNames(viewer));
}
