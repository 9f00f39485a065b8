"use server";

import { services } from "@/server/boot/running.ts";
import type { RetryingStart } from "@/server/monitoring/retry.ts";
import type { BindingChange } from "@/server/processes/bindings.ts";
import type { PolicyChange } from "@/server/processes/policy.ts";
import type { TrialInput } from "@/server/processes/policy-trial.ts";
import type { ProcessAccess } from "@/server/processes/publish.ts";
import type { ProcessSuspension } from "@/server/processes/suspension.ts";
import { read, write } from "../_lib/action.ts";

export async function uploadProcess(file: File, tenant: string) {
  return write(async (viewer) => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return services().uploadProcess(viewer, { bytes, fileName: file.name, tenant });
  });
}

export async function saveProcessAccess(input: ProcessAccess) {
  return write((viewer) => services().saveProcessAccess(viewer, input));
}

export async function saveBindings(input: BindingChange) {
  return write((viewer) => services().saveBindings(viewer, input));
}

export async function setProcessSuspended(input: ProcessSuspension) {
  return write((viewer) => services().setProcessSuspended(viewer, input));
}

export async function retryStart(input: RetryingStart) {
  return write((viewer) => services().retryStart(viewer, input));
}

export async function tryPolicy(input: TrialInput) {
  return read((viewer) => services().tryPolicy(viewer, input));
}

export async function savePolicy(input: PolicyChange) {
  return write((viewer) => services().savePolicy(viewer, input));
}
