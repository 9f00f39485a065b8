import type { Language } from "../../../engine/base/language.ts";
import type { Context } from "../../platform/context.ts";
import { nameSql } from "../../platform/language.ts";
import { people, say } from "./company.ts";

export interface SamplePerson {
  id: string;
  name: string;
  job: string;
  openTasks: number;
}

/** For the demo's one-click sign-in. Anywhere else there is nobody. */
export async function samplePeople({ sql, settings: { demo } }: Context, language: Language): Promise<SamplePerson[]> {
  if (!demo) return [];
  const stored = await sql<Omit<SamplePerson, "job">[]>`
    select id, ${nameSql({ sql, language }, "person")} as name,
      (select count(*)::int from task where assignee = person.id and state = 'open') as "openTasks" from person
    where active`;
  return people.flatMap(({ id, job }) =>
    stored.filter((person) => person.id === id).map((person) => ({ ...person, job: say(job, language) })),
  );
}
