import type { Standing, Tally } from "../../engine/countersign/policy.ts";
import type { Round, Seat } from "../../engine/runtime/records.ts";
import type { Context } from "../context.ts";
import type { Named } from "../directory/names.ts";
import { type RuleView, ruleView } from "../processes/rule-view.ts";
import type { Inspection } from "./inspection.ts";

export interface SeatRow {
  id: string;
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
}

export interface RoundView extends Pick<Round, "id" | "number" | "state"> {
  step: string;
  /** Absent while the policy's plugin is not loaded. */
  rule?: RuleView;
  sequential: boolean;
  tally: Tally;
  standing: Standing;
  seats: SeatRow[];
}

const mostSeatsShown = 200;

/** Each step's latest round: open ones first, then the newest. Earlier rounds are in the timeline. */
export async function roundsOf(context: Context, inspection: Inspection): Promise<RoundView[]> {
  const { run, instance, rounds, seats, tasks, unowned, person, group } = inspection;
  const taskOf = new Map(tasks.map((task) => [task.seatId, task]));
  const named = (id: string | null | undefined) => (id ? person(id) : null);
  const seatRow = ({ id, holder, firstHolder, designated, state }: Seat): SeatRow => {
    const task = taskOf.get(id);
    return {
      id,
      designated,
      state,
      holder: named(holder),
      for: named(firstHolder === holder ? null : firstHolder),
      overriddenBy: named(task?.override ? task.actor : null),
      candidates: task && !holder ? [...task.candidateGroups.map(group), ...task.candidateUsers.map(person)] : [],
      needsOwner: unowned.has(task?.id ?? ""),
    };
  };

  const isLatest = (round: Round) =>
    !rounds.some(
      ({ step, number, definitionId }) =>
        step === round.step && definitionId === round.definitionId && number > round.number,
    );
  const views: RoundView[] = [];
  for (const round of [
    ...rounds.filter(({ state }) => state === "open"),
    ...rounds.filter((each) => each.state !== "open" && isLatest(each)).reverse(),
  ]) {
    const { id, number, state, tally, standing } = round;
    const step = run.stepOf(round);
    const rule = step.countersign?.rule;
    views.push({
      id,
      number,
      state,
      tally,
      standing,
      step: step.name ?? step.id,
      rule: rule && (await ruleView(context, instance.tenant, rule)),
      sequential: step.multiInstance?.sequential ?? false,
      seats: seats
        .filter((seat) => seat.roundId === id && (seat.position < mostSeatsShown || seat.designated))
        .map(seatRow),
    });
  }
  return views;
}
