import { cardsIn, type Design } from "../../authoring/cards/design.ts";
import { readDesign } from "../../authoring/cards/read/read.ts";
import { designIn } from "../../authoring/cards/translated.ts";
import { groupsNamed, peopleNamed } from "../directory/names.ts";
import type { Context } from "../platform/context.ts";
import { processNameSql } from "../platform/language.ts";

export type Drawing = NonNullable<Awaited<ReturnType<typeof cardsDrawingOf>>>;

/**
 * A design with the names that its cards say, or null for a file that cards cannot show. It holds all that the file
 * does, so it is only for those who may read the file.
 */
export async function cardsDrawingOf(context: Context, tenant: string, source: Design | string) {
  const design = typeof source === "string" ? readDesign(source).design : source;
  if (!design) return null;
  const cards = cardsIn(design.cards);
  const sources = cards.flatMap((card) => [
    ...("approvers" in card ? card.approvers : []),
    ...("holders" in card ? card.holders : []),
    ...("people" in card ? card.people : []),
  ]);
  const idsOf = (kind: string) => sources.flatMap((each) => (each.kind === kind && "id" in each ? each.id : []));
  const people = [
    ...idsOf("person"),
    ...cards.flatMap((card) => (card.kind === "approval" ? [card.policySettings.people ?? []].flat().map(String) : [])),
    // A value that is nobody's id only fails to be found.
    ...cards
      .flatMap((card) => (card.kind === "condition" ? card.branches : []))
      .flatMap(({ rule }) => rule.flat().map(({ value }) => value)),
  ];
  const keys = cards.flatMap((card) => (card.kind === "call" ? card.process : []));
  const processes = await context.sql<{ key: string; name: string }[]>`
    select key, ${processNameSql(context)} as name from process join definition on process_id = process.id and version = latest_version
    where tenant = ${tenant} and key = any(${keys}::text[])`;
  return {
    design: designIn(design, context.language),
    people: [...new Set(people)].map(await peopleNamed(context, tenant, people)),
    groups: idsOf("group").map(await groupsNamed(context, tenant, idsOf("group"))),
    policies: [...context.engine.registry.policies.values()].map(({ name, title }) => ({ name, title })),
    processes: [...processes],
  };
}
