import { z } from "zod";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { isLocale, type Locale } from "../../../messages/index.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { accessOf, presentAccess } from "../drafts/access.ts";
import { findDraft } from "../drafts/find.ts";
import { readDraft } from "../drafts/read.ts";
import { findManagedProcess, findVersion } from "../find.ts";
import type { Fact, Subject } from "./subject.ts";
import { accessSubject, subjectsOf } from "./subjects.ts";
import { wordingOf } from "./wording.ts";

export const differenceSchema = z.object({
  change: z.enum(["added", "removed", "changed"]),
  kind: z.string(),
  name: z.string(),
  /** A line with neither value says only that something has changed. */
  lines: z.array(z.object({ label: z.string(), before: z.string().nullable(), after: z.string().nullable() })),
});
export type Difference = z.output<typeof differenceSchema>;

const locale = z
  .custom<Locale>((name) => typeof name === "string" && isLocale(name), "is not a language")
  .default("en");
const version = z.coerce.number().pipe(z.int32()).optional();
const comparing = z.object({ processId: reference, from: version, to: version, locale });

export type Comparison = Awaited<ReturnType<typeof compareVersions>>;

/** By default, the newest version and the one before it. */
export async function compareVersions(context: Context, viewer: Viewer, input: z.input<typeof comparing>) {
  const asked = parseInput(comparing, input);
  const { process, definition } = await findManagedProcess(context, viewer, asked.processId);
  const rows = await context.prisma.definition.findMany({
    where: { processId: process.id, deleted: false },
    select: { version: true },
    orderBy: { version: "desc" },
  });
  const versions = rows.map((row) => row.version);
  const to = asked.to ?? definition.version;
  const from = asked.from ?? versions.find((each) => each < to) ?? to;
  const subjectsAt = async (version: number) =>
    subjectsOf(wordingOf(context, process.tenant, (await findVersion(context, process, version)).model, asked.locale));
  const differences = await differencesOf(await subjectsAt(from), await subjectsAt(to));
  return { process: { id: process.id, name: definition.name }, versions, from, to, differences };
}

const ofDraft = z.object({ draftId: reference, locale });

/** What publishing it would change. A new process changes nothing. */
export async function compareDraft(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof ofDraft>,
): Promise<Difference[]> {
  const { draftId, locale } = parseInput(ofDraft, input);
  const draft = await findDraft(context, viewer, draftId);
  const { process, tenant } = draft;
  const { model } = await readDraft(context, draft);
  if (!process?.latestVersion || !model) return [];
  const wording = (of: ProcessModel) => wordingOf(context, tenant, of, locale);
  const [before, after] = [wording((await findVersion(context, process, process.latestVersion)).model), wording(model)];
  return differencesOf(
    [accessSubject(before, presentAccess(draft)), ...subjectsOf(before)],
    [accessSubject(after, accessOf(draft)), ...subjectsOf(after)],
  );
}

/** Each item of `after` with the one of the same key, then those that only `before` has. */
function paired<Item extends { key: string }>(before: Item[], after: Item[]): [Item | undefined, Item | undefined][] {
  const [earlier, later] = [
    new Map(before.map((item) => [item.key, item])),
    new Map(after.map((item) => [item.key, item])),
  ];
  return [...new Set([...later.keys(), ...earlier.keys()])].map((key) => [earlier.get(key), later.get(key)]);
}

async function differencesOf(before: Subject[], after: Subject[]): Promise<Difference[]> {
  const differences: Difference[] = [];
  for (const [old, now] of paired(before, after)) {
    const lines: Difference["lines"] = [];
    for (const [was, is] of now ? paired(old?.facts ?? [], now.facts) : []) {
      if (old ? !hasChanged(was, is) : is?.isDefault) continue;
      const line = {
        label: (is ?? was)?.label ?? "",
        before: (await was?.text()) || null,
        after: (await is?.text()) || null,
      };
      if (line.before !== line.after) lines.push(line);
      else if (was && is) lines.push({ ...line, before: null, after: null });
    }
    const { kind = "", name = "" } = now ?? old ?? {};
    if (lines.length || !old || !now)
      differences.push({ change: old ? (now ? "changed" : "removed") : "added", kind, name, lines });
  }
  return differences;
}

function hasChanged(was: Fact | undefined, is: Fact | undefined): boolean {
  if (!was || !is) return !(was ?? is)?.isDefault;
  if (!is.isOrder) return was.value !== is.value;
  const [a = [], b = []]: string[][] = [JSON.parse(was.value), JSON.parse(is.value)];
  const [inA, inB] = [new Set(a), new Set(b)];
  return String(a.filter((name) => inB.has(name))) !== String(b.filter((name) => inA.has(name)));
}
