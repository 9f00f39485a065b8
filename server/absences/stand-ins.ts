import { z } from "zod";
import { newId } from "../../engine/base/ids.ts";
import type { Named } from "../../engine/base/named.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { audit, type NewEntry } from "../audit-log/write.ts";
import { changeDirectoryAs, managedPerson, requireActive } from "../directory/changes.ts";
import { named } from "../directory/names.ts";
import { storedName } from "../directory/sign-in-names.ts";
import { isAdmin, requireAdmin, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Person, StandIn } from "../platform/database/generated/client.ts";
import { checkOrder, day, dayAfter, dayOf, startOf } from "../platform/days.ts";
import { invalid, parseInput, reference } from "../platform/input.ts";
import { cursor, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import type { Receipt } from "../platform/receipts.ts";

export interface StandInView {
  id: string;
  person: Named;
  standIn: Named;
  /** The first and the last day. */
  from: string;
  until: string;
  isCurrent: boolean;
}

const include = { person: true, standIn: true } as const;

type StandInRow = StandIn & { person: Person; standIn: Person };

export function standInView({ clock, language, settings: { timeZone } }: Context, row: StandInRow): StandInView {
  return {
    id: row.id,
    person: named(row.person, language),
    standIn: named(row.standIn, language),
    from: dayOf(row.startsAt, timeZone),
    until: dayOf(new Date(row.endsAt.getTime() - 1), timeZone),
    isCurrent: row.startsAt <= clock.now(),
  };
}

export const standInQuery = z.object({ scope: z.enum(["own", "everyone"]).default("own"), after: cursor.optional() });

export interface StandInList extends Page<StandInView> {
  today: string;
  timeZone: string;
}

/** The stand-ins that have not ended, soonest first: the viewer's own on either side, or for an admin everyone's. */
export async function listStandIns(
  context: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<StandInList> {
  const { scope, after } = parseInput(standInQuery, input);
  if (scope === "everyone") requireAdmin(viewer);
  const {
    prisma,
    clock,
    settings: { timeZone },
  } = context;
  const whose =
    scope === "own"
      ? { OR: [{ personId: viewer.id }, { standInId: viewer.id }] }
      : { person: { tenant: tenantOf(viewer) } };
  const later = after ? { OR: [{ startsAt: { gt: after.at } }, { startsAt: after.at, id: { gt: after.id } }] } : {};
  const rows = await prisma.standIn.findMany({
    where: { endsAt: { gt: clock.now() }, AND: [whose, later] },
    include,
    orderBy: [{ startsAt: "asc" }, { id: "asc" }],
    take: pageSize + 1,
  });
  const { items, next } = pageOf(rows, pageSize, ({ startsAt, id }) => positionAt(startsAt, id));
  return { items: items.map((row) => standInView(context, row)), next, today: dayOf(clock.now(), timeZone), timeZone };
}

export const standInInput = z.strictObject({
  /** Who is away. Absent, it is the caller. */
  person: reference.optional(),
  standIn: reference,
  from: day,
  until: day,
});
export type StandInInput = z.input<typeof standInInput>;

export async function createStandIn(
  context: Context,
  viewer: Viewer,
  input: StandInInput,
  receipt?: Receipt<StandInView>,
): Promise<StandInView> {
  const { person = viewer.id, standIn, from, until } = parseInput(standInInput, input);
  const personId = await storedName(context.prisma, person);
  const standInId = await storedName(context.prisma, standIn);
  if (personId !== viewer.id) requireAdmin(viewer);
  if (standInId === personId) throw invalid("standIn", "nobody stands in for themselves");
  checkOrder(from, until);
  const period = {
    startsAt: startOf(from, context.settings.timeZone),
    endsAt: startOf(dayAfter(until), context.settings.timeZone),
  };
  if (period.endsAt <= context.clock.now()) throw invalid("until", "the last day has passed");

  return changeDirectoryAs(context, viewer, async (transaction) => {
    const { tenant } = personId === viewer.id ? viewer : await managedPerson(transaction, viewer, personId);
    await requireActive(transaction, tenant, personId);
    await requireActive(transaction, tenant, standInId);
    // A person has one stand-in at a time, so that it is always clear who answers for a seat. What has ended no longer matters.
    const since = new Date(Math.max(period.startsAt.getTime(), context.clock.now().getTime()));
    const other = await transaction.standIn.findFirst({
      where: { personId, startsAt: { lt: period.endsAt }, endsAt: { gt: since } },
      include,
    });
    if (other) throw overlapping(standInView(context, other));
    const data = { id: newId(), personId, standInId, ...period, createdBy: viewer.id };
    const row = await transaction.standIn.create({ data, include });
    const created = standInView(context, row);
    await receipt?.storeWith(transaction, created);
    await audit(context, transaction, standInEntry(context, viewer, "named", row));
    return created;
  });
}

const overlapping = ({ standIn: { name }, from, until }: StandInView) =>
  new Refusal(
    "overlapping",
    `${name} already stands in from ${from} to ${until}. End that first, or choose other days.`,
    { name, from, until },
  );

/** Takes effect at once. Votes that the stand-in has cast still count. */
export async function endStandIn(context: Context, viewer: Viewer, standInId: string): Promise<void> {
  const person = isAdmin(viewer) ? { tenant: tenantOf(viewer) } : { id: viewer.id };
  const id = parseInput(reference, standInId);
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const row = await transaction.standIn.findFirst({ where: { id, person }, include });
    if (!row) throw new Refusal("not-found", "There is no such stand-in of yours.");
    await transaction.standIn.delete({ where: { id } });
    await audit(context, transaction, standInEntry(context, viewer, "ended", row));
  });
}

/** For the audit log, where it is about the person who is away. */
export function standInEntry(context: Context, viewer: Viewer, verb: "named" | "ended", row: StandInRow): NewEntry {
  const { person, standIn, from, until } = standInView(context, row);
  return {
    tenant: row.person.tenant,
    actor: viewer.id,
    action: `person.stand-in-${verb}`,
    subject: person.id,
    name: person.name,
    [verb === "named" ? "after" : "before"]: { standIn: standIn.id, from, until },
  };
}
