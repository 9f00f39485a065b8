import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { audit } from "../../../server/audit-log/write.ts";
import { basic, problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { useDirectory } from "../directory/support.js";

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
