import type { Sql } from "postgres";
import { directoryLimits } from "../../common/directory-limits.ts";
import { later } from "../../engine/base/clock.ts";
import type { Keyholding } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import type { Person } from "../platform/database/generated/client.ts";
import type { Transaction } from "./changes.ts";

// Whoever sets someone's password, or the address that single sign-on or a mailed link finds them by, can act as them.
// That stays so when the password is then changed from inside the account, which either of the two may have done.

export interface KeyGiven {
  personId: string;
  way: "password" | "email";
  how: Keyholding["how"];
  /** The account had no way in before, so nobody was displaced. */
  isFirst: boolean;
}

/** `by` takes the place of the way's earlier keyholders, together with those who can act as `by`. */
export async function noteKeysGiven({ clock }: Context, transaction: Transaction, by: string, keys: KeyGiven[]) {
  if (!keys.length) return;
  const now = clock.now();
  const inherited = await transaction.keyholder.findMany({
    where: { personId: by, way: { not: "email" }, OR: [{ lapsesAt: null }, { lapsesAt: { gt: now } }] },
    orderBy: { lapsesAt: { sort: "desc", nulls: "first" } },
  });
  const setUpLapsesAt = later(now, directoryLimits.setUpDays * 86_400_000);
  const rows = keys.flatMap(({ personId, way, how, isFirst }) => {
    const own = { holderId: by, how, lapsesAt: isFirst ? setUpLapsesAt : null };
    const behind = inherited.map(({ holderId, lapsesAt }) => ({
      holderId,
      how: "through-another-account",
      lapsesAt: lapsesAt ?? own.lapsesAt,
    }));
    return [own, ...behind].flatMap((holder) =>
      holder.holderId === personId ? [] : { ...holder, personId, way, at: now },
    );
  });
  for (const way of ["password", "email"]) {
    const people = keys.filter((key) => key.way === way).map(({ personId }) => personId);
    await transaction.$executeRaw`delete from keyholder where way = ${way} and person_id = any(${people}::text[])`;
  }
  // Prisma takes seconds to build this statement for a large import.
  await transaction.$executeRaw`insert into keyholder (person_id, way, holder_id, how, at, lapses_at)
    select * from json_to_recordset(${JSON.stringify(rows)}::text::json)
      as given("personId" text, way text, "holderId" text, how text, at timestamptz, "lapsesAt" timestamptz)
    on conflict do nothing`;
}

/** Whoever gave the address that the provider was matched by may be the one who signed in there. */
export async function noteProviderLinked(transaction: Transaction, personId: string): Promise<void> {
  await transaction.keyholder.deleteMany({ where: { personId, way: "single-sign-on" } });
  const holders = await transaction.keyholder.findMany({ where: { personId, way: "email" } });
  await transaction.keyholder.createMany({ data: holders.map((holder) => ({ ...holder, way: "single-sign-on" })) });
}

/** Whoever gave the address that a link was mailed to may be the one who chose the password with it. */
export async function noteMailedLinkUsed({ clock }: Context, transaction: Transaction, person: Person): Promise<void> {
  const isFirst = person.passwordHash === null && person.ssoSubject === null;
  const lapsesAtLeast = isFirst ? later(clock.now(), directoryLimits.setUpDays * 86_400_000) : null;
  // Null is never, and `greatest` would pass over it.
  await transaction.$executeRaw`insert into keyholder as earlier (person_id, way, holder_id, how, at, lapses_at)
    select person_id, 'password', holder_id, how, at,
      case when lapses_at is not null then greatest(lapses_at, ${lapsesAtLeast}::timestamptz) end
    from keyholder where person_id = ${person.id} and way = 'email'
    on conflict (person_id, way, holder_id) do update set how = excluded.how, at = excluded.at, lapses_at = excluded.lapses_at
    where earlier.lapses_at < coalesce(excluded.lapses_at, 'infinity')`;
}

/** A column for a query on `person`: the `Keyholding`s of their account, and of those that named them as a stand-in. */
export const keyholdingsColumn = (sql: Sql, now: Date) => sql`(
  select coalesce(json_agg(json_build_object('account', account.id, 'holder', holder_id, 'how', how, 'at', at) order by at desc), '[]')
  from keyholder join person account on account.id = keyholder.person_id
  where keyholder.person_id = any(person.id || array(
      select created_by from stand_in where stand_in_id = person.id and ${now}::timestamptz <@ tstzrange(starts_at, ends_at)))
    and coalesce(lapses_at > ${now}::timestamptz, true)
    and (way = 'password' and account.password_hash is not null or way = 'single-sign-on' and account.sso_subject is not null))`;
