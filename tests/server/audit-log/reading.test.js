import { parse } from "csv-parse/sync";
import { createTranslator } from "next-intl";
import { expect, test } from "vitest";
import { changeLines, pairsText } from "../../../common/audit-text.ts";
import { messages } from "../../../messages/index.ts";
import { audit } from "../../../server/audit-log/write.ts";
import { inLanguage } from "../../../server/platform/language.ts";
import { listAuditLog } from "../../../server/reports/audit-log/entries.ts";
import { basic, problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { straight, userTask } from "../../support/models.js";
import { useDirectory } from "../directory/support.js";

const t = createTranslator({ locale: "en", messages: messages.en });

onDatabase((database) => {
  const api = useDirectory(database, {
    east: { tenant: "east", roles: ["admin"] },
    checker: { tenant: "east", roles: ["auditor"] },
    ana: { tenant: "east" },
    ben: { tenant: "west" },
  });
  const subjects = async (query, by = "admin") =>
    (await api.get(by, `/audit-log?${query}`)).body.items.map(({ subject }) => subject);

  test("each filter leaves entries out, and a tenant's auditor gets only that tenant's", async () => {
    await api.ok("PATCH", "/users/ben", { name: "=Ben" });
    await api.call("east", "PATCH", "/users/ana", { email: "ana@example.com" });
    await api.post("east", "/groups", { id: "legal", name: "Legal", members: [] });
    expect(await subjects("")).toEqual(["legal", "ana", "ben"]);
    const { next } = await api.ok("GET", "/audit-log?limit=1");
    expect(await subjects(`limit=1&after=${encodeURIComponent(next)}`)).toEqual(["ana"]);
    expect(await subjects("", "checker")).toEqual(["legal", "ana"]);
    expect(await subjects("actor=admin")).toEqual(["ben"]);
    expect(await subjects("subject=ANA")).toEqual(["ana"]);
    expect(await subjects("action=person")).toEqual(["ana", "ben"]);
    expect(await subjects("action=group.created")).toEqual(["legal"]);
    expect(await subjects("search=example.com")).toEqual(["ana"]);
    expect(await subjects("tenant=west")).toEqual(["ben"]);
    expect([await subjects("from=2999-01-01"), await subjects("until=2000-01-01")]).toEqual([[], []]);
    expect(await problemOf(api.get("checker", "/audit-log?tenant=west"))).toBe("403 forbidden");
    expect(await problemOf(api.get("admin", "/audit-log?action=persons"))).toBe("400 invalid-input");
  });

  test("the export has every page, and a name stays text in a spreadsheet", async () => {
    const people = Array.from({ length: 210 }, (_, index) => `p${index},=1+1`);
    await api.ok("POST", "/users/import?tenant=west", ["id,name", ...people].join("\n"));
    const response = await api.app.request("/api/v1/audit-log.csv?action=person.created", {
      headers: { authorization: basic("admin") },
    });
    const rows = parse(await response.text(), { columns: true, bom: true });
    expect(new Set(rows.map((row) => row["Its id"])).size).toBe(210);
    expect(rows[0]).toMatchObject({
      Who: "admin",
      What: "Person added",
      About: "'=1+1",
      Details: "Through: an import",
    });
  });

  test.each([
    ["edited", `update audit_entry set text = replace(text, 'p3"', 'p4"')`, { intact: false, brokenAt: 5 }],
    ["hidden from a filter", "update audit_entry set actor = 'ben'", { intact: false, brokenAt: 5 }],
    ["removed", "delete from audit_entry", { intact: false, brokenAt: 5 }],
  ])("the check finds an entry that was %s in the database", async (_, statement, { intact, brokenAt }) => {
    await tampering(`${statement} where tenant = 'west' and sequence = 5`, async () => {
      const { body } = await api.get("admin", "/audit-log/check");
      expect(body).toMatchObject({
        intact,
        chains: [
          { tenant: "east", brokenAt: null },
          { tenant: "west", brokenAt },
        ],
      });
    });
  });

  test("a hash that was kept shows that the end was cut off", async () => {
    const { intact, chains } = await api.ok("GET", "/audit-log/check?tenant=west");
    expect([intact, chains]).toMatchObject([true, [{ entries: 211 }]]);
    const check = () => api.ok("GET", `/audit-log/check?hash=${chains[0].hash}`);
    expect(await check()).toMatchObject({ intact: true, hasHash: true });
    await tampering("delete from audit_entry where sequence = 211", async () =>
      expect(await check()).toMatchObject({ intact: false, hasHash: false }),
    );
  });

  test("people, groups and processes go by their names, which a search finds too", async () => {
    for (const id of ["w1", "w2"]) await api.ok("POST", "/users", { id, name: "Wei Zhang", tenant: "east" });
    await api.post("east", "/groups", { id: "g1", name: "Buyers", otherName: "采购组", members: [] });
    await api.ok("PATCH", "/users/ana", { managerId: "w1", groups: ["g1"] });
    await api.ok("PATCH", "/users/ana", { managerId: "w2" });
    await api.ok("POST", "/processes?tenant=east", straight({ id: "k1", name: "Travel" }, userTask("check", "ana")));
    const read = async (filters) => {
      const viewer = { id: "checker", tenant: "east", roles: ["auditor"] };
      const { items } = await listAuditLog(inLanguage(api.context, "en"), viewer, filters);
      return items.map((entry) => [entry.name, ...changeLines(t, entry)].join(" · "));
    };
    expect((await read({ subject: "ana" })).slice(0, 2)).toEqual([
      "ana · Manager: Wei Zhang (w1) → Wei Zhang (w2)",
      "ana · Groups: added Buyers · Manager: Wei Zhang",
    ]);
    expect(await read({ search: "travel" })).toEqual(["Travel · Version: 1"]);
    await api.ok("PATCH", "/users/w1", { groups: ["g1"] });
    expect((await read({ search: "采购" }))[0]).toBe("Buyers · Members: added Wei Zhang");
    const file = await api.app.request("/api/v1/audit-log.csv?subject=g1", {
      headers: { authorization: basic("east") },
    });
    expect(await file.text()).toContain("Members: added Wei Zhang (w1)");
    await api.ok("DELETE", "/groups/g1?tenant=east");
    expect(await read({ action: "group.deleted" })).toEqual(["Buyers · Members: ana, Wei Zhang · Other name: 采购组"]);
  });

  test("a holiday is one line, and a webhook's events and a token's scope are in words", async () => {
    await api.call("east", "PATCH", "/calendar", {
      from: "2030-02-01",
      until: "2030-02-09",
      working: false,
      name: "Spring",
    });
    await api.call("east", "PATCH", "/calendar", {
      from: "2030-02-09",
      until: "2030-02-10",
      working: true,
      name: "Back",
    });
    const { items } = await api.ok("GET", "/audit-log?action=calendar");
    expect(items.map((entry) => changeLines(t, entry))).toEqual([
      ["2030-02-09: Spring (holiday) → Back (make-up day)", "2030-02-10: Back (make-up day)"],
      ["2030-02-01 – 2030-02-09: Spring (holiday)"],
    ]);
    expect(pairsText(t, { events: ["task.moved"], scope: "worker" }, {})).toBe(
      "Events: Task changed hands, Scope: Worker",
    );
  });

  /** As the database's owner can, and puts everything back afterwards. */
  async function tampering(statement, look) {
    const unguarded = (text) =>
      database.sql
        .unsafe(`alter table audit_entry disable trigger user; ${text}; alter table audit_entry enable trigger user`)
        .simple();
    await unguarded(`create table kept as table audit_entry; ${statement}`);
    await look();
    await unguarded("delete from audit_entry; insert into audit_entry table kept; drop table kept");
  }

  test("a search finds old entries behind many others, however long they are", async () => {
    const entry = (subject, name) => ({ tenant: "", actor: "admin", action: "group.created", subject, name });
    const others = Array.from({ length: 60 }, (_, index) => entry(`other${index}`, "Other"));
    const old = [
      entry("short", "采购委员会 50%"),
      entry("long", `${"x".repeat(100_000)}采购`),
      entry("near", "采办 500"),
    ];
    await audit(api.context, api.context.prisma, [...old, ...others]);
    expect(await subjects("limit=1&search=委员")).toEqual(["short"]);
    expect(await subjects("limit=1&search=采购")).toEqual(["long"]);
    expect(await subjects("limit=1&search=50%25")).toEqual(["short"]);
    expect(await subjects("limit=1&search=采购&subject=short&actor=admin&action=group")).toEqual(["short"]);
    expect(await subjects("limit=1&search=采购&action=person")).toEqual([]);
  });
});
