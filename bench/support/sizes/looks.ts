import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Sql } from "postgres";
import { z } from "zod";
import { packageRoot } from "../../../engine/store/migrate.ts";
import { routes } from "../../../server/api/engine-rest/app.ts";
import { missingLookalikes } from "../../../server/api/engine-rest/routes/missing.ts";
import { useCasesByName } from "../../../server/api/use-cases.ts";
import { viewers } from "../company/company.ts";
import { usualEngineQueries, usualPageQueries, usualParameters } from "./usual.ts";

/** One GET. A name in braces stands for something of the sample company, which `placesIn` finds. */
export interface Look {
  who: string;
  path: string;
}

const { admin, busy, member, standIn } = viewers;

/** What the id in a path is, by what comes before it. A path with any other id is left out. */
const apiIds = { users: busy, groups: "finance", processes: "{process}", requests: "{request}" };
const pageIds = { new: "{processId}", processes: "{processId}", requests: "{request}" };

function withId(path: string, ids: Record<string, string>, id: string): string[] {
  const value = ids[String(path.split("/")[1])];
  return !path.includes(id) ? [path] : value ? [path.replace(id, value)] : [];
}

const withQueries = (path: string, queries: string[] = []) => [path, ...queries.map((query) => `${path}?${query}`)];

const byEach = (people: string[], paths: string[]) => people.flatMap((who) => paths.map((path) => ({ who, path })));

/** Every page in `app/` that a signed-in person can open. */
export function pageLooks(): Look[] {
  const paths = readdirSync(join(packageRoot, "app", "(signed-in)"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("/page.tsx"))
    .map((file) => `/${file.replace("/page.tsx", "")}`)
    .sort()
    .flatMap((path) => withId(path, pageIds, "[id]"))
    .flatMap((path) => withQueries(path, usualPageQueries[path]));
  const inboxes = paths.filter((path) => path.startsWith("/inbox"));
  return [...byEach([admin, busy], paths), ...byEach([member, standIn], inboxes)];
}

/** Every GET of `/api/v1` that answers with JSON: bare, with each value of each choice, and with the usual parameters. */
export function v1Looks(): Look[] {
  const paths = [...useCasesByName.values()]
    .flatMap((useCase) => useCase.routes.filter(({ method }) => method === "get"))
    .flatMap(({ path, query }) => {
      const parameters = Object.entries<z.ZodType>(query?.shape ?? {}).map(([name, schema]) => {
        const choice = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
        const values = usualParameters[name] ?? (choice instanceof z.ZodEnum ? choice.options : []);
        return { pairs: values.map((value) => `${name}=${value}`), isNeeded: !schema.safeParse(undefined).success };
      });
      const needed = parameters.find(({ isNeeded }) => isNeeded)?.pairs ?? [""];
      const others = ["", ...parameters.flatMap(({ pairs, isNeeded }) => (isNeeded ? [] : pairs))];
      const queries = needed.flatMap((first) => others.map((other) => [first, other].filter(Boolean).join("&")));
      return withId(path, apiIds, "{id}").flatMap((at) =>
        queries.map((query) => `/api/v1${at}${query && `?${query}`}`),
      );
    });
  return byEach([admin, busy], paths);
}

/** The first page of every list of `/engine-rest`. */
export function engineLooks(pageSize = 20): Look[] {
  const lists = routes
    .filter((route) => !missingLookalikes.includes(route))
    .filter(({ method, path }) => method === "GET" && path.endsWith("/count"))
    .map(({ path }) => path.replace("/count", ""));
  const paths = lists.flatMap((list) =>
    ["", ...(usualEngineQueries[list] ?? [])].map(
      (query) => `/engine-rest${list}?${query && `${query}&`}maxResults=${pageSize}`,
    ),
  );
  return byEach([admin], paths);
}

/** A report over a period costs what the period holds, and a check of the audit log reads all of it. */
export const isReport = ({ path }: Look) => /^(\/api\/v1)?\/(reports|audit-log\/check)\b/.test(path);

/** Gives a look's path in one company. The request is one of the originals, and `busy` has a seat in it. */
export async function placesIn(sql: Sql): Promise<(look: Look) => string> {
  const [found] = await sql<Record<string, string>[]>`
    select instance.id as request, business_key as "businessKey", definition.id as definition, key as process,
      process_id as "processId", (select min(id) from task where root_id = instance.id) as task,
      to_char(now() at time zone 'UTC' - interval '7 days', 'YYYY-MM-DD') as "lastWeek"
    from instance join definition on definition.id = definition_id join process on process.id = process_id
    where key = 'purchase-000' and status = 'running' order by started_at desc limit 1`;
  return ({ path }) => path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(found?.[name])));
}
