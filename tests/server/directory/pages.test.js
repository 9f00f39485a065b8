import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { password } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { useDirectory } from "./support.js";

onDatabase((database) => {
  const api = useDirectory(database, {});
  const as = async (id, name, input) => servicesOver(api.context)[name](await api.viewer(id), input);

  test("the checklist follows the data, and goes away", async () => {
    const done = async (id = "admin") => {
      const checklist = await as(id, "readChecklist");
      return checklist && Object.keys(checklist.steps).filter((step) => checklist.steps[step]);
    };
    await api.serviceAccount("erp");
    expect(await done()).toEqual([]);
    await api.ok("POST", "/users", { id: "ana", name: "Ana" });
    expect(await done()).toEqual(["people"]);
    await api.ok("PUT", "/password-links", {});
    await api.publish(committee({ id: "first" }, policy("all-pass")));
    expect(await done()).toEqual(["people", "invite", "process"]);
    await api.ok("POST", "/users", { id: "ben", name: "Ben" });
    expect(await done()).toEqual(["people", "process"]);

    await api.ok("PATCH", "/users/ana", { password });
    await api.ok("POST", "/users", { id: "boss", name: "Boss", roles: ["admin"], password });
    await as("boss", "hideChecklist");
    expect([await done("ana"), await done("boss"), await done()]).toEqual([null, null, ["people", "process"]]);
    await api.start("first", { users: ["ana"] });
    expect(await done()).toBeNull();
  });

  test("tenants are in sight only once there is one, and only for an admin above them", async () => {
    expect(await as("admin", "hasTenants")).toBe(false);
    await api.ok("POST", "/users", { id: "eve", name: "Eve", tenant: "east", roles: ["admin"], password });
    const seen = await Promise.all(["admin", "eve", "ana"].map((id) => as(id, "hasTenants")));
    expect(seen).toEqual([true, false, false]);
    expect((await as("eve", "readChecklist")).steps).toMatchObject({ people: false, process: false, request: false });
  });

  test("a large group is read a page at a time, and a change keeps what others did meanwhile", async () => {
    const rows = Array.from({ length: 70 }, (_, n) => `m${n + 10},${n === 65 ? "Zoë" : "M"},Head office/Room ${n},all`);
    await api.ok("POST", "/users/import", `id,name,department,groups\n${rows.join("\n")}`);
    const first = await as("admin", "listMembers", { id: "all" });
    expect([first.items.length, first.next]).toEqual([30, "m39"]);
    expect((await as("admin", "listMembers", { id: "all", after: "m69" })).items).toHaveLength(10);
    expect((await as("admin", "listMembers", { id: "all", search: "zoe" })).items).toMatchObject([{ id: "m75" }]);

    await api.ok("PATCH", "/users/ben", { groups: ["all"] });
    await as("admin", "changeGroup", { id: "all", add: ["ana"], remove: ["m10"] });
    const { members } = await api.ok("GET", "/groups/all");
    expect([members.length, ...members.slice(0, 3)]).toEqual([71, "ana", "ben", "m11"]);
    await expect(as("admin", "changeGroup", { id: "all", add: ["eve"] })).rejects.toMatchObject({
      code: "unknown-person",
    });
  });

  test("departments are found by any part of their path, a few at a time", async () => {
    const found = async (search, id = "admin") =>
      (await as(id, "searchDepartments", { search })).map(({ path }) => path.join("/"));
    expect(await found("")).toHaveLength(50);
    expect(await found("office / room 69")).toEqual(["Head office/Room 69"]);
    expect((await found("office"))[0]).toBe("Head office");
    expect(await found("room", "eve")).toEqual([]);
  });

  test("an admin's entry names the tokens that end with their rights", async () => {
    expect((await as("boss", "readPerson", "admin")).tokens).toMatchObject([{ name: "tests", account: "erp" }]);
    expect((await as("admin", "readPerson", "boss")).tokens).toEqual([]);
  });
});
