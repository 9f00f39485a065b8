import { ruleSentence } from "../../../common/rule-sentences.ts";
import { engineSql } from "../../../engine/host.ts";
import type { UserTask } from "../../../engine/model/graph.ts";
import { peopleNamed } from "../../directory/names.ts";
import { tenantOf } from "../../platform/access.ts";
import { type Cell, requireRoomFor } from "../../platform/workbook.ts";
import { ruleView } from "../../processes/rule-view.ts";
import { project } from "../../requests/projection.ts";
import { type History, votesOf, votingEvents } from "../../requests/views/votes.ts";
import { type Order, personCells, requestBatches, type Sheet } from "./sheet.ts";

/** The votes of the requests in the requests' file, whenever they were cast, so that each can be counted again. */
export const voteSheet: Sheet = async function* (order) {
  const { context, viewer, period, t, timeOf } = order;
  const titles = [
    "number",
    "process",
    "version",
    "step",
    "round",
    "rule",
    "at",
    "by",
    "byId",
    "for",
    "forId",
    "decision",
    "weight",
    "seat",
    "override",
    "automatic",
    "revision",
    "fate",
    "comment",
    "department",
  ] as const;
  if (order.isWorkbook) {
    const [{ votes }] = await context.sql<[{ votes: number }]>`select count(*)::int as votes from task
      where state in ('approved', 'rejected') and root_id in (select id from instance where ${order.chosen})`;
    requireRoomFor({ cells: votes * titles.length });
  }
  yield [titles.map((name) => t(`csv.${name}`, { zone: period.zone }))];

  const sentences = new Map<UserTask, string | null>();
  const bytes = context.sql`(select sum(octet_length(packed)) from history where root_id = instance.id)`;
  for await (const requests of requestBatches<object>(order, context.sql`requester`, bytes)) {
    const histories = await historiesOf(
      order,
      requests.map(({ id }) => id),
    );
    const votes = new Map(histories.map((history) => [history.instance.id, votesOf(history)]));
    const mentioned = [...votes.values()].flat().flatMap((vote) => [vote.actor, vote.for]);
    const named = await peopleNamed(context, tenantOf(viewer), mentioned);
    const rows: Cell[][] = [];
    for (const { id, number, process, version, tenant, department } of requests) {
      for (const vote of votes.get(id) ?? []) {
        const { seat, automatic, fate } = vote;
        const step = (await context.engine.repository.compiled(vote.definitionId)).model.nodes.get(
          vote.step,
        ) as UserTask;
        if (!sentences.has(step)) sentences.set(step, await ruleText(order, tenant, step));
        const powers = [
          seat?.designated && t("tally.designated"),
          seat?.veto && t("tally.veto"),
          vote.isSigner && t("inbox.signer"),
        ];
        rows.push([
          { digits: number },
          process,
          version,
          step.name ?? step.id,
          vote.round,
          sentences.get(step) ?? null,
          timeOf(vote.at),
          ...[vote.actor, vote.for].flatMap((person) => personCells(person === null ? null : named(person))),
          t(`states.${vote.decision}`),
          seat?.weight ?? null,
          powers.filter(Boolean).join("; "),
          vote.override ? t("common.yes") : null,
          automatic && t(`exceptions.rules.${automatic}`),
          vote.revision,
          fate && t(`timeline.fates.${fate}`),
          vote.comment,
          department,
        ]);
      }
    }
    yield rows;
  }
};

/** One statement, so that a vote cast meanwhile is in all of a request's rows or in none. It reads what `votesOf` does. */
async function historiesOf({ context, viewer }: Order, ids: string[]): Promise<History[]> {
  const { sql } = context;
  const histories = await sql<History[]>`
    select json_build_object('id', id, 'standingVisits', ${sql.unsafe(engineSql.standingVisits)}) as instance,
      array_to_json(array(select text::json from event where root_id = instance.id and type = any(${votingEvents}::text[])
        order by sequence)) as events,
      array_to_json(array(select json_build_object('id', id, 'state', round.state) from round where root_id = instance.id)) as rounds,
      array_to_json(array(select json_build_object('id', id, 'weight', weight, 'designated', designated, 'veto', veto)
        from seat where round_id = any(array(select id from round where root_id = instance.id)))) as seats,
      array_to_json(array(select json_build_object('id', id, 'kind', kind, 'state', task.state, 'step', step, 'isApproval', is_approval,
        'definitionId', task.definition_id, 'tokenId', token_id, 'roundId', round_id) from task where root_id = instance.id)) as tasks
    from instance where id = any(${ids}::text[])`;
  const projections = await project(context, viewer, ids);
  return histories.map((history) => ({
    ...history,
    events: history.events.map((event) => projections.of(history.instance.id).event(event)),
  }));
}

async function ruleText({ context, locale, t }: Order, tenant: string, step: UserTask): Promise<string | null> {
  if (!step.countersign?.rule) return step.countersign?.policy ?? null;
  return ruleSentence(t, await ruleView(context, tenant, step.countersign.rule), false, {
    list: (names) => new Intl.ListFormat(locale).format(names),
    local: (text) => (typeof text === "string" ? text : (text[locale] ?? text.en)),
  });
}
