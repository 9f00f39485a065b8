"use server";

import { services } from "@/server/boot/running.ts";
import type { Settling } from "@/server/logic-flows/failed-starts.ts";
import type { Trying } from "@/server/logic-flows/run.ts";
import type { TriggerInput } from "@/server/logic-flows/triggers.ts";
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
