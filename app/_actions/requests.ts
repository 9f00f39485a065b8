"use server";

import type { Approving } from "@/server/inbox/bulk.ts";
import type { RequestActing, TaskActing } from "@/server/requests/actions.ts";
import type { Retrying } from "@/server/requests/incidents.ts";
import type { Starting } from "@/server/requests/start.ts";
import type { RequestSuspension } from "@/server/requests/suspension.ts";
import type { Deciding, Holding } from "@/server/requests/tasks.ts";
import { services } from "@/server/running.ts";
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
