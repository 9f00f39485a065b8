import { saysRejected } from "../forms/outcome.ts";
import { type EndEvent, writtenName } from "../model/graph.ts";
import { followsUnreadChoice, settleChoices, unreadChoiceIn } from "./doubts.ts";
import type { RequestStatus } from "./records.ts";
import type { Run } from "./run.ts";
import type { State, StepRound, Token } from "./state.ts";
import { visitsBefore } from "./visits.ts";
import { union } from "./waypoints.ts";

// How a request ends. It is `approved` only if the approvals on its own path accepted, and nothing that cannot be read
// chose its route afterwards.

export interface Ending {
  status: RequestStatus;
  /** The element whose choice of route keeps it from being approved. */
  unread?: string;
}

export function endingOf(run: Run): Ending {
  const { outcome, steps, brokenOff } = run.instance.state;
  const rounds = steps.filter(({ undone }) => !undone);
  const status = outcome === "approved" ? despite(rounds) : (outcome ?? byVotes(rounds));
  if (status !== "approved") return { status };
  const ends = run.waypoints.all().flatMap(({ outcomes = [] }) => outcomes);
  // An end event that declares an approval speaks for the route to it, and not for one that has ended elsewhere.
  const unread = outcome && !ends.includes("unread") ? undefined : unreadChoiceIn(run);
  if (ends.includes("named-rejected")) return { status: "rejected" };
  const isOutdated = run.waypoints.outdated().length > 0;
  return { status: brokenOff || unread || isOutdated ? "completed" : status, unread };
}

function byVotes(rounds: StepRound[]): RequestStatus {
  if (rounds.some(({ verdict }) => verdict === "rejected")) return "rejected";
  const isAccepted = rounds.every(({ verdict, overruled }) => verdict === "accepted" && !overruled);
  return isAccepted && rounds.some(({ isOwn }) => !isOwn) ? "approved" : "completed";
}

/** What is left of an approval that an end event declares. A route that asks nobody may declare one too. */
function despite(rounds: StepRound[]): RequestStatus {
  const open = rounds.filter(({ verdict, settled }) => verdict !== "accepted" && !settled);
  if (open.some(({ verdict }) => verdict === "rejected")) return "rejected";
  const isAccepted = rounds.some(({ verdict }) => verdict === "accepted");
  return open.every(({ notNeeded }) => notNeeded && isAccepted) ? "approved" : "completed";
}

/** For a token at an end event of the request. */
export function reachEnd(run: Run, token: Token, end: EndEvent): void {
  const { id, outcome } = end;
  const waypoint = run.waypoints.lastOf(token);
  const undeclared = () =>
    saysRejected(writtenName(end) ?? id) ? "named-rejected" : followsUnreadChoice(run, token) && "unread";
  const meaning = outcome ?? (token.parentId === null && undeclared());
  if (waypoint && meaning) waypoint.outcomes = union(waypoint.outcomes, [meaning]);
  if (outcome === "approved") settleChoices(run, token);
  if (outcome) declareOutcome(run, token, outcome);
}

/** Of parallel branches that end differently, a rejection stands whichever came first. */
function declareOutcome(run: Run, token: Token, outcome: NonNullable<State["outcome"]>): void {
  const { state } = run.instance;
  if (state.outcome === "rejected" && outcome !== "rejected") return;
  const visits = visitsBefore(run, token);
  state.outcomeAfter =
    state.outcome === outcome ? visits?.filter((visit) => state.outcomeAfter?.includes(visit)) : visits;
  state.outcome = outcome;
}
