"use server";

import { services } from "@/server/boot/running.ts";
import type { RequestActing, TaskActing } from "@/server/requests/commands/actions.ts";
import type { Approving } from "@/server/requests/commands/bulk.ts";
import type { Retrying } from "@/server/requests/commands/incidents.ts";
import type { Starting } from "@/server/requests/commands/start.ts";
import type { RequestSuspension } from "@/server/requests/commands/suspension.ts";
import type { Deciding, Holding } from "@/server/requests/commands/tasks.ts";
import { read, write } from "../_lib/action.ts";

export async function startRequest(input: Starting) {
  return write(async (viewer) => ({ id: (await services().startRequest(viewer, input)).id }));
}

export async function decideTask(input: Deciding) {
  return write((viewer) => services().decideTask(viewer, input));
}

export async function holdTask(input: Holding) {
  return write((viewer) => services().holdTask(viewer, input));
}

export async function performTaskAction(input: TaskActing) {
  return write((viewer) => services().performTaskAction(viewer, input));
}

export async function performRequestAction(input: RequestActing) {
  return write((viewer) => services().performRequestAction(viewer, input));
}

export async function previewAction(input: TaskActing | RequestActing) {
  return read((viewer) => services().previewAction(viewer, input));
}

export async function listApprovable(search: string) {
  return read((viewer) => services().listApprovable(viewer, search));
}

export async function approveRows(input: Approving) {
  return write((viewer) => services().approveRows(viewer, input));
}

export async function setRequestSuspended(input: RequestSuspension) {
  return write((viewer) => services().setRequestSuspended(viewer, input));
}

export async function retryStep(input: Retrying) {
  return write((viewer) => services().retryStep(viewer, input));
}

export async function cancelRequest(input: { requestId: string; comment: string }) {
  return write((viewer) => services().cancelRequest(viewer, input));
}
