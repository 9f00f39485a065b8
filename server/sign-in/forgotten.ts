import type { Fragment } from "postgres";
import { z } from "zod";
import { directoryLimits } from "../../common/directory-limits.ts";
import { later } from "../../engine/base/clock.ts";
import { newId } from "../../engine/base/ids.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, text } from "../platform/input.ts";
import { keyedHash } from "../platform/keyed.ts";
import { log } from "../platform/log.ts";
import { noSource, type Source } from "../platform/source.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";

const { resetsInAnHour, resetLinkHours } = directoryLimits;
const hourMs = 3_600_000;

/** Accounts can share an address, and each then gets a mail. */
const mostAccounts = 5;

const asking = z.object({ id: text(320).min(1) });

/** Says only whether the caller has asked too often, which does not depend on the name. */
export type ResetAnswer = "asked" | "too-often";

/**
 * Anyone may ask, by a sign-in name or an address. The same two statements run whether or not somebody has it, and what
 * that person may be sent is decided later, with the mail. The typed name is neither stored nor logged.
 */
export async function askForReset(
  context: Context,
  input: z.input<typeof asking>,
  source: Source = noSource,
): Promise<ResetAnswer> {
  const { id: name } = parseInput(asking, input);
  const { sql, clock, settings, engine } = context;
  if (!settings.mail) return "asked";
  const now = clock.now();
  // The counts share the table of wrong passwords, which all nodes see and housekeeping clears.
  const counted = (keys: Fragment) => sql`
    insert into sign_in_failure as earlier (key, count, expires_at)
    select key, 1, ${later(now, hourMs)}::timestamptz from (${keys}) keys (key) order by key
    on conflict (key) do update
    set count = case when earlier.expires_at <= ${now}::timestamptz then 1 else earlier.count + 1 end,
      expires_at = case when earlier.expires_at <= ${now}::timestamptz then excluded.expires_at else earlier.expires_at end
    returning key, count`;

  const keyOf = (from: "address" | "network") => keyedHash(settings.secret, "resets", from, source[from]);

  const [own] = await sql<{ count: number }[]>`${counted(sql`select ${keyOf("address")}::text`)}`;
  if (Number(own?.count) > resetsInAnHour.address) return tooOften(source);

  // The network is counted here, so that this statement commits a write, and takes as long, for any name.
  const [network] = await sql<{ count: number }[]>`with found as (
      select id, tenant, email, ${newId()} || row_number() over () as delivery_id from person
      where (id = (select stored_name(${name})) or lower(email collate "C") = lower(${name}::text collate "C"))
        and kind = 'person' and active and email is not null limit ${mostAccounts}),
    counts as (${counted(sql`select 'resets of ' || id from found union all select ${keyOf("network")}`)}),
    network as (select count from counts where key = ${keyOf("network")}),
    allowed as (
      select found.* from found join counts on key = 'resets of ' || id, network
      where counts.count <= ${resetsInAnHour.person} and network.count <= ${resetsInAnHour.network}),
    links as (
      insert into password_link (person_id, is_own, address, delivery_id, expires_at)
      select id, true, email, delivery_id, ${later(now, resetLinkHours * hourMs)}::timestamptz from allowed
      on conflict (person_id, is_own) do update set hash = null, address = excluded.address,
        delivery_id = excluded.delivery_id, expires_at = excluded.expires_at),
    mails as (
      insert into delivery (id, tenant, lane, payload, created_at, due_at)
      select delivery_id, tenant, 'mail', email, ${now}::timestamptz, ${now}::timestamptz from allowed)
    select count from network`;
  if (Number(network?.count) > resetsInAnHour.network) return tooOften(source);
  engine.wakeups.announce(deliveriesChannel);
  return "asked";
}

function tooOften({ address }: Source): ResetAnswer {
  log.warn({ address }, "Too many password resets were asked for");
  return "too-often";
}
