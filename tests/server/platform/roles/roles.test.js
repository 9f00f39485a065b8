import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { isRefusal, refusalKinds } from "../../../../engine/base/refusal.ts";
import { routes as engineRest } from "../../../../server/api/engine-rest/app.ts";
import { useCasesByName } from "../../../../server/api/use-cases.ts";
import { servicesOver } from "../../../../server/boot/services.ts";
import { basic, useApi } from "../../../support/api.js";
import { onEmbedded } from "../../../support/databases.js";
import { roles, routes, useCases } from "./calls.js";
import { thingsOver } from "./things.js";

const inputOf = (input, things) => (typeof input === "function" ? input(things) : input);

// On the embedded database, where a call that asks for a second connection inside a transaction would hang.
onEmbedded((database) => {
  const east = Object.fromEntries(
    ["member", "copied", "holder", "colleague", "requester"].map((id) => [id, { tenant: "east" }]),
  );
  const allowedHosts = [];
  const staff = {
    ...east,
    auditor: { tenant: "east", roles: ["auditor"] },
    admin: { tenant: "east", roles: ["admin"] },
    foreigner: { tenant: "west", roles: ["admin"] },
  };
  const api = useApi(database, staff, { allowedHosts });
  const receiver = createServer((_, response) => response.end());
  const headers = { nobody: {} };
  const viewers = {};
  let pages;
  let things;

  beforeAll(async () => {
    await once(receiver.listen(0, "127.0.0.1"), "listening");
    allowedHosts.push(`127.0.0.1:${receiver.address().port}`);
    for (const id of Object.keys(staff)) {
      viewers[id] = await api.viewer(id);
      headers[id] = { authorization: basic(id) };
    }
    for (const [id, scope] of [
      ["service", "full"],
      ["worker", "worker"],
    ])
      headers[id] = (await api.serviceAccount(id, { scope })).headers;
    await database.sql`update api_token set last_used_at = '2999-01-01'`;
    pages = servicesOver(api.context);
    things = thingsOver(api, pages, viewers, `http://${allowedHosts[0]}`);
    // So that every list has something to leak.
    for (const kind of ["person", "group", "department", "token", "delivery", "draft", "standIn", "request"])
      await things[kind]();
  });
  afterAll(() => receiver.close());

  /** Changes with any write to any table. */
  const writes = async () =>
    (
      await database.sql`select md5(string_agg(query_to_xml(
      format('select xmin, ctid from %I order by ctid', tablename), false, true, '')::text, '' order by tablename)) as sum
    from pg_tables where schemaname = 'public'`
    )[0].sum;

  /** What the audit log is about, and how many entries it has. */
  const setUp = async () => {
    const tables =
      "person person_group membership department stand_in calendar_day password_link api_token webhook process definition";
    const rows = tables.split(" ").map((table) => `select '${table}' || ${table}::text as row from ${table}`);
    const [state] = await database.sql.unsafe(`select md5(string_agg(row, '' order by row)) as sum,
      (select count(*)::int from audit_entry) as entries from (${rows.join(" union all ")}) every`);
    return state;
  };

  /** `prepare` makes something to aim at, and gives back the call. That answers with the kind of refusal, or its text. */
  async function checkRoles(everyone, allowed, prepare) {
    const call = await prepare();
    const before = await writes();
    for (const role of everyone.filter((each) => !allowed.includes(each)))
      expect((await call(role)).refused, role).toBeOneOf(["unauthenticated", "forbidden", "not-found"]);
    expect(await writes(), "what the refused calls wrote").toBe(before);

    for (const [index, role] of everyone.filter((each) => allowed.includes(each)).entries()) {
      const fresh = index ? await prepare() : call;
      const earlier = await setUp();
      const { refused, text } = await fresh(role);
      const later = await setUp();
      if (later.sum !== earlier.sum) expect(later.entries, "entries of the audit log").toBeGreaterThan(earlier.entries);
      // Such as taking back a vote that was never cast: the right is there, and only the moment is wrong.
      expect(refused, `${role}: ${text}`).toBeOneOf([undefined, "wrong-state"]);
      if (role === "foreigner") expect(text).not.toMatch(/eastern|holder/);
    }
  }

  /** Through the browser's door where the use case has one, and otherwise as a page on the server does. */
  const callAsPage = (viewer, name, input) =>
    useCasesByName.get(name).action ? pages.perform(viewer, name, input) : pages[name](viewer, input);

  test("the table has every call of /api/v1 and every use case", async () => {
    const { paths } = (await api.get(undefined, "/openapi.json")).body;
    const served = Object.entries(paths).flatMap(([path, calls]) =>
      Object.keys(calls).map((method) => `${method.toUpperCase()} ${path}`),
    );
    expect(new Set(routes.map(([call]) => call.split("?")[0]))).toEqual(new Set(served));
    expect(new Set(useCases.map(([name]) => name))).toEqual(new Set(useCasesByName.keys()));
  });

  test.for(routes)("%s is for %j", ([line, allowed, input, idOf]) =>
    checkRoles(["nobody", "worker", ...roles], allowed, async () => {
      const [method, path] = line.replace("{id}", await idOf?.(things)).split(" ");
      const given = await inputOf(input, things);
      const body = typeof given === "object" ? JSON.stringify(given) : given;
      return async (role) => {
        const response = await api.app.request(`/api/v1${path}`, { method, body, headers: headers[role] });
        const text = await response.text();
        return { text, refused: response.ok ? undefined : (refusalKinds[JSON.parse(text).code] ?? "fault") };
      };
    }),
  );

  // A service account cannot sign in to the pages.
  test.for(useCases)("%s is for %j", ([name, allowed, input]) =>
    checkRoles(
      roles.filter((role) => role !== "service"),
      allowed,
      async () => {
        const given = await inputOf(input, things);
        return (role) =>
          callAsPage(viewers[role], name, given).then(
            (answer) => ({
              text: JSON.stringify(answer ?? null, (_, value) => (typeof value === "bigint" ? String(value) : value)),
            }),
            (error) =>
              isRefusal(error) ? { refused: refusalKinds[error.code], text: error.message } : Promise.reject(error),
          );
      },
    ),
  );

  test("a browser reaches only the use cases that are declared as actions", async () => {
    const forServer = [...useCasesByName].filter(([, { action }]) => !action).map(([name]) => name);
    const inherited = ["constructor", "toString", "__proto__"];
    const others = [...Object.keys(pages.signIn), "signIn", "perform", "live", "settings", ...inherited];
    expect([...forServer, ...others]).toEqual(expect.arrayContaining(["exportCsv", "viewerOf", "signInWithProvider"]));
    for (const name of [...forServer, ...others, ["createPerson"], undefined])
      await expect(pages.perform(viewers.admin, name, {}), String(name)).rejects.toThrow("There is no such action.");
  });

  test("neither a browser nor a page can hand a use case a receipt", async () => {
    const receipt = { storeWith: () => Promise.reject(new Error("The receipt was used.")) };
    const { output } = await pages.perform(viewers.admin, "createPerson", { id: "nova", name: "Nova" }, receipt);
    const second = await pages.createPerson(viewers.admin, { id: "otto", name: "Otto" }, receipt);
    expect([output.id, second.id]).toEqual(["nova", "otto"]);
  });

  test("/engine-rest lets in only admins and service accounts", async () => {
    for (const role of ["nobody", "member", "copied", "holder", "requester", "auditor"]) {
      for (const { method, path } of engineRest.filter(({ method }) => method !== "ALL")) {
        const { status } = await api.app.request(`/engine-rest${path.replace(/:\w+/g, "x")}`, {
          method,
          headers: headers[role],
        });
        expect(status, `${role}: ${method} ${path}`).toBe(role === "nobody" ? 401 : 403);
      }
    }
  });
});
