import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { committee, extensions, policy, stepSettings, straight, userTask } from "../../support/models.js";
import { useDirectory } from "../directory/support.js";

onDatabase((database) => {
  // A Monday, at 17:00 in Shanghai.
  const clock = movableClock("2030-01-07T09:00:00Z");
  const people = { ana: {}, ben: {}, cy: {}, gone: {}, auditor: { roles: ["auditor"] } };
  const west = { western: { roles: ["admin"], tenant: "west" }, wes: { tenant: "west" } };
  const api = useDirectory(database, { ...people, ...west }, { clock, timeZone: "Asia/Shanghai" });
  const days = { from: "2030-01-08", until: "2030-01-09" };

  test("a deadline in working days passes over holidays and counts make-up days", async () => {
    const deadline = stepSettings({ deadline: { due: { workingDays: 3 } } });
    const key = await api.publish(straight("filing", userTask("file", "cy", {}, extensions(deadline))));
    const dueDay = async () => {
      const { id } = await api.start(key);
      return (await api.context.prisma.task.findFirst({ where: { rootId: id } })).dueAt.toISOString().slice(0, 10);
    };
    await api.call("western", "PATCH", "/calendar", { from: "2030-01-08", working: false, name: "Theirs" });
    expect(await dueDay()).toBe("2030-01-10");
    await api.ok("PATCH", "/calendar", { from: "2030-01-09", until: "2030-01-12", working: false, name: "Festival" });
    await api.ok("PATCH", "/calendar", { from: "2030-01-12", working: true, name: "Made up" });
    expect(await dueDay()).toBe("2030-01-14");
    await api.ok("DELETE", "/calendar/2030-01-09");
    expect(await dueDay()).toBe("2030-01-12");
    const listed = (await api.ok("GET", "/calendar")).days.map(({ day, name }) => `${day} ${name}`);
    expect(listed).toEqual(["2030-01-10 Festival", "2030-01-11 Festival", "2030-01-12 Made up"]);
    expect((await api.ok("GET", "/calendar?year=2031")).days).toEqual([]);
  });

  test("days in a row are one entry, also across New Year, and a change is undone unless its days have changed again", async () => {
    const [pages, admin] = [servicesOver(api.context), await api.viewer("admin")];
    const entries = async () =>
      (await pages.readCalendar(admin, { year: "2041" })).entries.map(
        ({ from, days, name }) => `${from} ${days} ${name}`,
      );
    const winter = { from: "2040-12-28", until: "2041-01-05", working: false, name: "Winter" };
    await pages.setCalendarDays(admin, winter);
    const split = await pages.setCalendarDays(admin, { from: "2041-01-02", working: true, name: "Stocktaking" });
    expect(await entries()).toEqual(["2040-12-28 5 Winter", "2041-01-02 1 Stocktaking", "2041-01-03 3 Winter"]);
    const deleting = { day: winter.from, until: winter.until, seen: { name: "Winter", working: false } };
    const stale = { code: "changed-meanwhile" };
    await expect(pages.clearCalendarDays(admin, deleting)).rejects.toMatchObject(stale);
    await expect(pages.setCalendarDays(admin, { ...winter, replaces: winter })).rejects.toMatchObject(stale);
    await pages.undoCalendarChange(admin, split);
    expect(await entries()).toEqual(["2040-12-28 9 Winter"]);

    const deleted = await pages.clearCalendarDays(admin, deleting);
    await pages.setCalendarDays(admin, { from: "2041-01-01", until: "2041-01-02", working: false, name: "New Year" });
    await expect(pages.undoCalendarChange(admin, deleted)).rejects.toMatchObject(stale);
    await api.ok("DELETE", "/calendar/2041-01-01?until=2041-01-02");
    await pages.undoCalendarChange(admin, deleted);
    await pages.setCalendarDays(admin, { ...winter, from: "2040-12-31", replaces: winter });
    expect(await entries()).toEqual(["2040-12-31 6 Winter"]);
  });

  test("the calendar is its tenant's admins', and takes only real days", async () => {
    const rows = await everyRow(database);
    const set = (by, entry) =>
      problemOf(api.call(by, "PATCH", "/calendar", { ...days, working: false, name: "Off", ...entry }));
    for (const by of ["ana", "auditor"]) {
      const others = [api.get(by, "/calendar"), api.call(by, "DELETE", "/calendar/2030-01-10")].map(problemOf);
      expect(await Promise.all([set(by), ...others])).toEqual(Array(3).fill("403 forbidden"));
    }
    expect(await set("western", { tenant: "east" })).toBe("403 forbidden");
    expect(await problemOf(api.call("western", "DELETE", "/calendar/2030-01-10"))).toBe("404 not-found");
    for (const entry of [{ from: "2030-02-30" }, { until: "2030-01-01" }, { until: "2999-12-31" }, { name: " " }])
      expect(await set("admin", entry)).toBe("400 invalid-input");
    expect(await everyRow(database)).toEqual(rows);
  });

  test("only the person who is away or their admin names an active colleague, one at a time", async () => {
    await api.ok("POST", "/users/gone/deactivate");
    const { id } = await api.ok("POST", "/stand-ins", { person: "cy", standIn: "ben", ...days });
    const rows = await everyRow(database);
    for (const [by, input, problem] of [
      ["ben", { person: "ana" }, "403 forbidden"],
      ["auditor", { person: "ana" }, "403 forbidden"],
      ["western", { person: "ana" }, "404 not-found"],
      ["ana", { standIn: "wes" }, "400 unknown-person"],
      ["ana", { standIn: "gone" }, "400 unknown-person"],
      ["admin", { person: "gone" }, "400 unknown-person"],
      ["ana", { standIn: "ana" }, "400 invalid-input"],
      ["ana", { until: "2030-01-07" }, "400 invalid-input"],
      ["ana", { from: "2030-01-01", until: "2030-01-06" }, "400 invalid-input"],
      ["cy", { standIn: "ana", from: "2030-01-09", until: "2030-01-20" }, "409 overlapping"],
    ])
      expect(
        await problemOf(api.post(by, "/stand-ins", { standIn: "ben", ...days, ...input })),
        JSON.stringify(input),
      ).toBe(problem);
    for (const by of ["ana", "ben", "western"])
      expect(await problemOf(api.call(by, "DELETE", `/stand-ins/${id}`))).toBe("404 not-found");
    const { headers } = await api.serviceAccount("erp");
    expect(await problemOf(api.post(undefined, "/stand-ins", { standIn: "ben", ...days }, headers))).toBe(
      "403 forbidden",
    );
    expect((await everyRow(database)).stand_in).toEqual(rows.stand_in);

    const seen = async (by, query = "") => (await api.get(by, `/stand-ins${query}`)).body.items?.length;
    const everyone = "?scope=everyone";
    expect(
      await Promise.all([seen("cy"), seen("ben"), seen("ana"), seen("admin", everyone), seen("western", everyone)]),
    ).toEqual([1, 1, 0, 1, 0]);
    expect(await problemOf(api.get("ana", `/stand-ins${everyone}`))).toBe("403 forbidden");
    expect((await api.call("cy", "DELETE", `/stand-ins/${id}`)).status).toBe(200);
    expect(await seen("ben")).toBe(0);
  });

  test("a stand-in votes from the first midnight to the last, in the configured zone", async () => {
    const key = await api.publish(committee("budget", policy("all-pass")));
    const { body } = await api.post("ana", "/stand-ins", { standIn: "ben", ...days });
    expect(body).toMatchObject({ person: "ana", standIn: "ben", ...days });
    const statuses = [];
    for (const at of ["07T23:59:59", "08T00:00:00", "09T23:59:59", "10T00:00:00"]) {
      clock.set(`2030-01-${at}+08:00`);
      const request = await api.start(key, { users: ["ana"] });
      statuses.push((await api.post("ben", `${request.task("ana")}/approve`)).status);
    }
    expect(statuses).toEqual([404, 200, 200, 404]);
    expect((await api.get("ana", "/stand-ins")).body.items).toEqual([]);
  });
});
