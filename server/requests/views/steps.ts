import type { Asked } from "../../../common/rule-sentences.ts";
import { grouped } from "../../../engine/base/grouped.ts";
import type { Named } from "../../../engine/base/named.ts";
import type { Task } from "../../../engine/host.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { rowsBy } from "../../platform/database/by-index.ts";
import { askedBy } from "../../processes/rule-view.ts";
import type { PageInspection } from "./extent.ts";
import { fatesOf } from "./votes.ts";

// Where a request stands, a step a line. Only what still counts is here: the rest is in its timeline.

export interface StepLine {
  id: string;
  name: string;
  /** An `unfinished` approval had votes, and was ended from outside. */
  state: "accepted" | "rejected" | "completed" | "unfinished" | "now";
  /** Those who gave its verdict, or whom it waits for. */
  people: Named[];
  /** Any one of them may take it. */
  isOffered: boolean;
  hasMorePeople: boolean;
  /** A rule gave the verdict, and none of them did. */
  isAutomatic: boolean;
  at: Date | null;
}

export interface StepAhead {
  id: string;
  step: string;
  name: string;
  asked: Asked[];
  /** False where a value that is not known yet decides whether the request comes this way. */
  isCertain: boolean;
}

const mostNamed = 6;

type Row = Pick<
  Task,
  | "instanceId"
  | "definitionId"
  | "step"
  | "tokenId"
  | "roundId"
  | "sequence"
  | "state"
  | "isApproval"
  | "automatic"
  | "candidateUsers"
  | "candidateGroups"
  | "closedAt"
> & { person: string | null };

/** The page's excerpt may have none of an earlier step's tasks. These are each step's last few in each state. */
function latestTasks({ sql }: Context, requestId: string) {
  return sql<Row[]>`
    select instance_id as "instanceId", definition_id as "definitionId", step, token_id as "tokenId", round_id as "roundId",
      sequence, state, is_approval as "isApproval", automatic, candidate_users as "candidateUsers",
      candidate_groups as "candidateGroups", closed_at as "closedAt", coalesce(actor, assignee) as person
    from (
      select *, row_number() over (partition by definition_id, step, state order by closed_at desc, sequence) as place
      from ${rowsBy(sql, "task", sql`root_id = ${requestId}`)}
      where kind <> 'subtask' and state in ('open', 'approved', 'rejected', 'completed')) latest
    where place <= ${mostNamed + 1} order by closed_at, sequence`;
}

export async function stepsOf(context: Context, inspection: PageInspection) {
  const { request, instance, events } = inspection;
  const { tenant } = instance;
  const toCome = await request.stepsAhead();
  const ahead: StepAhead[] = [];
  for (const { step, model, isCertain, successorOf } of toCome) {
    const written = await askedBy(context, tenant, model, step);
    const successors = written.flatMap((each) =>
      each.kind === "person" && successorOf(each.id) !== each.id ? successorOf(each.id) : [],
    );
    const successor = successors.length ? await peopleNamed(context, tenant, successors) : undefined;
    const asked = written.map((each) =>
      successor && each.kind === "person" && successorOf(each.id) !== each.id
        ? { kind: each.kind, ...successor(successorOf(each.id)) }
        : each,
    );
    ahead.push({ id: `${model.id} ${step.id}`, step: step.id, name: step.name ?? step.id, asked, isCertain });
  }

  const rows = await latestTasks(context, instance.id);
  const person = await peopleNamed(
    context,
    tenant,
    rows.flatMap((row) => [row.person, ...row.candidateUsers]),
  );
  const group = await groupsNamed(context, tenant, [...new Set(rows.flatMap((row) => row.candidateGroups))]);
  const fateOf = fatesOf(inspection);
  const begunAt = events.findLast((event) => event.type === "request-returned" && event.to === null)?.sequence ?? 0;
  const stands = (row: Row) => row.sequence > begunAt && fateOf(row, row.sequence) !== "superseded";

  const lines = [...grouped(rows, (row) => `${row.definitionId} ${row.step}`)].flatMap(([id, all]): StepLine | [] => {
    const open = all.filter(({ state }) => state === "open");
    const last = all.at(-1) as Row;
    const step = request.stepOf(last);
    const isDone = stands(last) && !toCome.some((each) => each.step === step && each.isCertain);
    const isResubmission = !request.modelWith(last.definitionId).nodes.has(step.id);
    if (!open.length && (!isDone || isResubmission)) return [];

    const doneAs = last.isApproval ? (request.verdictAt(last) ?? "unfinished") : "completed";
    const state = open.length ? "now" : doneAs;
    const isOfVisit = (row: Row) => (step.multiInstance && !row.roundId ? stands(row) : isSameVisit(row, last));
    const named = open.length ? open : all.filter((row) => isOfVisit(row) && row.state === votesBehind[doneAs]);
    const people = named.flatMap((row) =>
      row.person === null ? [...row.candidateGroups.map(group), ...row.candidateUsers.map(person)] : person(row.person),
    );
    const distinct = [...new Map(people.map((each) => [each.id, each])).values()];
    return {
      id,
      name: step.name ?? step.id,
      state,
      people: distinct.slice(0, mostNamed),
      isOffered: named.every((row) => row.person === null),
      hasMorePeople: distinct.length > mostNamed,
      isAutomatic: named.length > 0 && named.every(({ automatic }) => automatic && automatic !== "carried-over"),
      at: last.closedAt,
    };
  });
  const isNow = ({ state }: StepLine) => Number(state === "now");
  return { steps: lines.sort((a, b) => isNow(a) - isNow(b) || Number(a.at) - Number(b.at)), ahead };
}

const votesBehind = { accepted: "approved", rejected: "rejected", completed: "completed", unfinished: undefined };

const isSameVisit = (a: Row, b: Row) => a.tokenId === b.tokenId && a.roundId === b.roundId;
