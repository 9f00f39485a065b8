import { isRefusal } from "../../../engine/base/refusal.ts";
import type { Run, Seat, Signers, Task } from "../../../engine/host.ts";
import {
  actingIn,
  canBeTakenBack,
  checkMayTake,
  hasPart,
  holderOf,
  isCandidate,
  isDecided,
  isRecusedFrom,
  mayReturnToRequester,
  offers,
  openSteps,
  recusedAt,
  returnTargets,
  standsIn,
} from "../../../engine/host.ts";
import type { StepAction } from "../../../engine/model/step-settings.ts";
import { actorOf, administers, isAdmin, type Viewer } from "../../platform/access.ts";
import type { Inspection } from "./inspection.ts";

// What a request's page offers its viewer. The engine checks again, under the lock, when they do it.

export type TaskOffers = Awaited<ReturnType<typeof taskOffers>>;

/** Whether they act as an admin here, which nobody does in a request that recuses them. */
export const steers = (viewer: Viewer, run: Run) => administers(viewer) && !isRecusedFrom(run, viewer.id);

const positions: Signers["position"][] = ["parallel", "before", "after"];

export async function taskOffers(viewer: Viewer, { run, instance, allowOverride }: Inspection, task: Task) {
  const step = run.stepOf(task);
  const actor = actingIn(instance.tenant, actorOf(viewer));
  const isOpen = task.state === "open" && !instance.suspended;
  const isDelegated = task.delegation === "pending";
  const isRecused = task.isApproval && recusedAt(run, step) === viewer.id;
  const isResubmission = task.kind === "resubmit";
  const manages = isOpen && steers(viewer, run);

  const holds = isOpen && task.assignee === viewer.id && !isDelegated;
  const claim =
    isOpen &&
    task.assignee === null &&
    isCandidate(task, actor) &&
    !isRecused &&
    !(await hasPart(run, task, viewer.id));
  const standIn = isOpen && standsIn(task, actor) && (await mayTake(run, task, viewer.id));
  const decide = holds || claim || standIn;
  const callBack = isOpen && isDelegated && holderOf(task) === viewer.id;
  const may = (action: StepAction) => decide && !isResubmission && offers(step, action);
  return {
    decide,
    claim,
    standIn,
    release: holds && task.candidateUsers.length + task.candidateGroups.length > 0,
    reassign: manages && !isResubmission,
    override: manages && isAdmin(viewer) && allowOverride && !decide && !isDelegated && !isResubmission,
    transfer: may("transfer"),
    delegate: may("delegate"),
    subtask: may("subtask") && task.kind !== "subtask",
    /** Its delegate gives it back, or its holder calls it back. */
    resolve: callBack || (isOpen && isDelegated && task.assignee === viewer.id),
    callBack,
    remove: task.kind === "signer" && mayRemove(viewer, run, task, task),
    add: positions.filter((position) => task.kind === "step" && (manages || may(`add-${position}`))),
    returnTo: may("return") && task.kind !== "subtask" ? targetsOf(run, task) : [],
  };
}

async function mayTake(run: Run, task: Task, person: string): Promise<boolean> {
  try {
    await checkMayTake(run, task, person, { byAdmin: false });
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** The requester has no step's name. */
function targetsOf(run: Run, task: Task): { id: string; step: string | null }[] {
  const steps = new Set(returnTargets(run, task).map(({ step }) => step));
  return [
    ...(mayReturnToRequester(run) ? [{ id: "requester", step: null }] : []),
    ...[...steps].map(({ id, name }) => ({ id, step: name ?? id })),
  ];
}

export function mayRemove(viewer: Viewer, run: Run, { addedBy }: Task | Seat, at: Parameters<Run["stepOf"]>[0]) {
  return (
    !run.instance.suspended && (steers(viewer, run) || (addedBy === viewer.id && offers(run.stepOf(at), "remove")))
  );
}

export function requestOffers(viewer: Viewer, { run, instance, tasks }: Inspection, takesPart: boolean) {
  const isActive = instance.status === "running" && !instance.suspended;
  const isOffered = (action: StepAction) => openSteps(run).every((step) => offers(step, action));
  const isOwn = isActive && instance.requester === viewer.id;
  const comment = takesPart || administers(viewer);
  const awaitsOthers = ({ state, assignee, candidateUsers, candidateGroups }: Task) =>
    state === "open" &&
    (assignee ? assignee !== viewer.id : candidateGroups.length > 0 || candidateUsers.some((id) => id !== viewer.id));
  const mayTakeBack = (task: Task) =>
    isActive &&
    (task.actor ?? task.assignee) === viewer.id &&
    canBeTakenBack(run, task, tasks) &&
    offers(run.stepOf(task), "take-back");
  return {
    withdraw: isOwn && isOffered("withdraw") && !isDecided(run),
    remind: isOwn && isOffered("remind") && tasks.some(awaitsOthers),
    comment,
    /** A mention lets someone read the request, so it goes with this. */
    copy: comment && isOffered("copy"),
    takeBack: tasks.filter(mayTakeBack).map(({ id, name }) => ({ id, name })),
  };
}
