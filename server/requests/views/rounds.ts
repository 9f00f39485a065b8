import type { RuleView } from "../../../common/rule-sentences.ts";
import type { Named } from "../../../engine/base/named.ts";
import type { Round, Seat, Task } from "../../../engine/host.ts";
import { holderOf, isPending } from "../../../engine/host.ts";
import type { Standing, Tally } from "../../../engine/policies/policy.ts";
import { peopleNamed } from "../../directory/names.ts";
import type { Viewer } from "../../platform/access.ts";
import { actorOf } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { ruleView } from "../../processes/rule-view.ts";
import type { PageInspection } from "./extent.ts";

export interface SeatRow extends Pick<Seat, "id" | "weight" | "veto">, Pick<Task, "automatic"> {
  holder: Named | null;
  /** Whom the seat was made for, once it has moved. */
  for: Named | null;
  /** The admin who decided it in the holder's place. */
  overriddenBy: Named | null;
  /** Who may claim it, while nobody holds it. */
  candidates: Named[];
  designated: boolean;
  state: Seat["state"];
  needsOwner: boolean;
  addedBy: Named | null;
  delegatedTo: Named | null;
  /** Those who must approve with its holder, for it to count as approved. */
  signers: (Pick<Task, "id" | "signs" | "state"> & { person: Named | null })[];
  /** Its holder has approved, and its added signers have yet to. */
  awaitsSigners: boolean;
  mayRemove: boolean;
}

export interface RoundView extends Pick<Round, "id" | "number" | "state"> {
  step: string;
  /** Absent while the policy's plugin is not loaded. */
  rule?: RuleView;
  sequential: boolean;
  veto: "anyone" | Named[];
  hearsEveryone: boolean;
  /** Its verdict no longer counts. */
  isSuperseded: boolean;
  tally: Tally;
  standing: Standing;
  seats: SeatRow[];
}

/** Each step's latest round: open ones first, then the newest. Earlier rounds are in the timeline. */
export async function roundsOf(context: Context, viewer: Viewer, inspection: PageInspection): Promise<RoundView[]> {
  const { request, instance, extent, seats, tasks, unowned, person, group } = inspection;
  const taskOf = new Map(tasks.map((task) => [task.seatId, task]));
  const named = (id: string | null | undefined) => (id ? person(id) : null);
  const signers = tasks.filter(({ kind }) => kind === "signer");
  const actor = actorOf(viewer);
  const seatRow = async (seat: Seat): Promise<SeatRow> => {
    const { id, firstHolder, designated, weight, veto, state } = seat;
    const task = taskOf.get(id);
    const holder = state === "removed" ? (task?.owner ?? task?.assignee ?? firstHolder) : seat.holder;
    const awaitsSigners = state === "open" && task?.state === "approved";

    return {
      id,
      designated,
      weight,
      veto,
      awaitsSigners,
      state: state === "open" && task?.state === "waiting" ? "waiting" : state,
      automatic: task?.automatic ?? null,
      addedBy: named(seat.addedBy),
      delegatedTo: named(task?.delegation === "pending" && isPending(task) ? task.assignee : null),
      signers: signers
        .filter(({ parentId }) => parentId === task?.id)
        .map((each) => ({ id: each.id, signs: each.signs, state: each.state, person: named(holderOf(each)) })),
      mayRemove: await request.mayRemove(seat, task, actor),
      holder: named(holder),
      for: named(firstHolder === holder ? null : firstHolder),
      overriddenBy: named(task?.override ? task.actor : null),
      candidates: task && !holder ? [...task.candidateGroups.map(group), ...task.candidateUsers.map(person)] : [],
      needsOwner: unowned.has(task?.id ?? ""),
    };
  };

  const views: RoundView[] = [];
  for (const round of extent.rounds) {
    const { id, number, state, tally, standing } = round;
    const step = request.stepOf(round);
    const rule = step.countersign?.rule;
    const { veto, hearEveryone } = step.settings;
    const shown = seats.filter((seat) => seat.roundId === id && extent.listed.has(seat.id));
    views.push({
      id,
      number,
      state,
      tally,
      standing,
      step: step.name ?? step.id,
      rule: rule && (await ruleView(context, instance.tenant, rule)),
      sequential: step.multiInstance?.sequential ?? false,
      veto: veto === "anyone" ? veto : veto.map(await peopleNamed(context, instance.tenant, veto)),
      hearsEveryone: hearEveryone,
      isSuperseded: request.isSuperseded(round),
      seats: await Promise.all(shown.map(seatRow)),
    });
  }
  return views;
}
