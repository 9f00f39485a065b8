import { z } from "zod";
import { extentSteps } from "../../../common/request-extent.ts";
import { peopleNamed } from "../../directory/names.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, text } from "../../platform/input.ts";
import { unownedTasksIn } from "../lists/needs-owner.ts";
import { excerptFor } from "../projection.ts";
import { withNames } from "./inspection.ts";
import { type TimelineEntry, timelineOf } from "./timeline.ts";

// How much of a long or wide request its page shows. The request's record has all of it.

const amount = ({ first, most }: { first: number; most: number }) =>
  z.coerce.number().int().min(1).max(most).default(first);

const extentSchema = z.object({
  /** How many of the timeline's last lines. */
  lines: amount(extentSteps.lines),
  /** How many seats of each round, and how many waiting tasks, besides the viewer's own. */
  places: amount(extentSteps.places),
  /** A part of the name of those who have them. */
  holder: text(200).default(""),
});

/** Long comments take the room of several lines, but a few are always shown. */
const charactersInLine = 600;
const fewestLines = 5;

function lastLines(entries: TimelineEntry[], lines: number): TimelineEntry[] {
  let room = lines * charactersInLine;
  const fitting = entries
    .slice(-lines)
    .reverse()
    .filter(({ comment = "" }, index) => {
      room -= comment.length;
      return room >= 0 || index < (lines * fewestLines) / extentSteps.lines.first;
    });
  return fitting.reverse();
}

/** The ids of a request's people who have the text in their id, or in the name that its page gives them. */
async function takingPartAs(context: Context, requestId: string, search: string): Promise<string[]> {
  const people = await context.sql<{ id: string; tenant: string }[]>`
    select name as id, tenant from participant where root_id = ${requestId} and kind = 'person'`;
  const ids = people.map(({ id }) => id);
  const person = await peopleNamed(context, people[0]?.tenant, ids);
  const wanted = search.toLowerCase();
  return ids.filter((id) => [id, person(id).name].some((each) => each.toLowerCase().includes(wanted)));
}

export type PageInspection = Awaited<ReturnType<typeof inspectForPage>>;

/** `viewer` is from `requireVisible`. */
export async function inspectForPage(context: Context, viewer: Viewer, requestId: string, input: unknown) {
  const asked = parseInput(extentSchema, input);
  const { lines, places, holder } = asked;
  const unowned = await unownedTasksIn(context.sql, requestId);
  const holders = holder ? await takingPartAs(context, requestId, holder) : undefined;
  const person = { id: viewer.id, groups: viewer.groups, standsInFor: viewer.standsInFor ?? [] };
  // Nearly every command that is read gives a line. Where a program's give none, it reads further back.
  for (let commands = lines; ; commands *= 4) {
    const wanted = { person, commands, places, holders, taskIds: holder ? [] : unowned.slice(0, places) };
    const inspection = await withNames(context, await excerptFor(context, viewer, requestId, wanted));
    const entries = timelineOf(inspection);
    const { wholeFrom } = inspection.extent;
    const whole = entries.filter(({ sequence }) => sequence >= wholeFrom);
    if (wholeFrom && whole.length < lines / 2) continue;
    const timeline = lastLines(whole, lines);
    return {
      ...inspection,
      asked,
      unowned: new Set(unowned),
      timeline,
      hasEarlier: wholeFrom > 0 || timeline.length < whole.length,
      lastReturn: entries.findLast((entry) => entry.kind === "action" && entry.action.kind.startsWith("returned")),
    };
  }
}
