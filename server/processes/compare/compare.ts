import { z } from "zod";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { isLocale, type Locale } from "../../../messages/index.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { inLanguage } from "../../platform/language.ts";
import { accessOf, presentAccess } from "../drafts/access.ts";
import { findDraft } from "../drafts/find.ts";
import { readDraft } from "../drafts/read.ts";
import { findManagedProcess, findVersion } from "../find.ts";
import { type Difference, differencesOf } from "./differences.ts";
import { picturesOf } from "./pictures.ts";
import { accessSubject, subjectsOf } from "./subjects.ts";
import { wordingOf } from "./wording.ts";

const locale = z
  .custom<Locale>((name) => typeof name === "string" && isLocale(name), "is not a language")
  .default("en");
const version = z.coerce.number().pipe(z.int32()).optional();
const comparing = z.object({
  processId: reference,
  from: version,
  to: version,
  locale,
  withPictures: z.boolean().optional(),
});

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
  const [before, after] = [await findVersion(context, process, from), await findVersion(context, process, to)];
  const subjectsIn = ({ model }: typeof before) => subjectsOf(wordingOf(context, process.tenant, model, asked.locale));
  const { differences, changed } = await differencesOf(subjectsIn(before), subjectsIn(after));
  const pictures = asked.withPictures
    ? await picturesOf(inLanguage(context, asked.locale), process.tenant, before, after, changed)
    : undefined;
  return { process: { id: process.id, name: definition.name }, versions, from, to, differences, pictures };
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
  const { differences } = await differencesOf(
    [accessSubject(before, presentAccess(draft)), ...subjectsOf(before)],
    [accessSubject(after, accessOf(draft)), ...subjectsOf(after)],
  );
  return differences;
}
