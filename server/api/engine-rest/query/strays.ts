import { Refusal } from "../../../../engine/base/refusal.ts";
import { isWithinEdits } from "../../../../engine/base/spelling.ts";
import { type Asked, isGiven } from "./conditions.ts";
import type { Table } from "./table.ts";

/** Sorting, paging and the switches that change what a filter means. */
const isSetting = (name: string) =>
  /^(sortBy|sortOrder|sorting|firstResult|maxResults|deserializeValues?|include[A-Z]\w+|variable(Names|Values)IgnoreCase)$/.test(
    name,
  );

/** Words of filters that a list may lack altogether. */
const commonWords = `id ids in like not name key type state status active suspended finished before after with without only user
  group assignee tenant process business task activity variables queries filter search sort limit offset page max results`;

const wordsIn = (text: string) => text.split(/\W+|_|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());

/**
 * Camunda ignores every name that a list does not know, so a filter that is misspelt, or is another list's, widens the answer.
 * Those are refused here. A name that has nothing of a filter, such as a cache breaker, is still ignored.
 */
export function refuseStrayFilters(table: Table<unknown>, asked: Asked): void {
  const known = [
    ...Object.keys(table.filters),
    ...(table.lacks?.match(/\S+/g) ?? []),
    ...(table.takesOrQueries ? ["orQueries"] : []),
  ];
  const alternatives = table.takesOrQueries && Array.isArray(asked.orQueries) ? asked.orQueries : [];
  const unknown = [asked, ...alternatives]
    .flatMap((each) => Object.entries(Object(each)))
    .filter(([name, value]) => isGiven(value) && !known.includes(name) && !isSetting(name));
  if (!unknown.length) return;
  const words = new Set(wordsIn([commonWords, ...known, ...Object.keys(table.columns)].join(" ")));
  for (const [name] of unknown) {
    const within = (edits: number) =>
      known.find((each) => isWithinEdits(edits, each.toLowerCase(), name.toLowerCase()));
    const meant = name.length > 4 && (within(1) ?? within(2));
    if (meant || wordsIn(name).some((word) => words.has(word)))
      throw new Refusal(
        "invalid-input",
        `There is no ${table.noun} filter "${name}".${meant ? ` Did you mean "${meant}"?` : ""}`,
      );
  }
}
