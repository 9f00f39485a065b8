import { beforeAll, expect, test } from "vitest";
import { listDepartmentsWithSizes } from "../../../server/directory/departments.ts";
import { problemOf } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { useDirectory } from "./support.js";

onDatabase((database) => {
  const api = useDirectory(database, {
    ceo: {},
    cto: { managerId: "ceo" },
    lead: { managerId: "cto" },
    dev: { managerId: "lead" },
    left: {},
    east: { tenant: "east" },
  });
  const ids = async (path) => (await api.ok("GET", path)).items.map(({ id }) => id);

  beforeAll(async () => {
    for (const [id, parentId, headId, members] of [
      ["company", null, "ceo", ["ceo"]],
      ["sales", "company", null, ["left"]],
      ["tech", "company", "cto", ["cto"]],
      ["platform", "tech", "lead", ["lead", "dev"]],
    ]) {
      await api.ok("POST", "/departments", { id, name: id, parentId, headId });
      for (const member of members) await api.ok("PATCH", `/users/${member}`, { departmentId: id });
    }
    await api.ok("POST", "/departments", { id: "abroad", name: "abroad", tenant: "east" });
    await api.ok("POST", "/users/left/deactivate");
  });

  test("a department counts and lists the people of those inside it", async () => {
    const tree = await listDepartmentsWithSizes(api.context, await api.viewer("admin"));
    expect(tree.map(({ path, people }) => `${path.join("/")} ${people}`)).toEqual([
      "abroad 0",
      "company 4",
      "company/sales 0",
      "company/tech 3",
      "company/tech/platform 2",
    ]);
    expect(await ids("/users?department=tech")).toEqual(["cto", "dev", "lead"]);
    expect(await ids("/users?department=company&status=deactivated")).toEqual(["left"]);
  });

  test.each([
    ["dev", ["lead", "cto", "ceo"], "lead"],
    ["lead", ["cto", "ceo"], "cto"],
    ["left", [], "ceo"],
    ["ceo", [], null],
    ["admin", [], null],
  ])("%s answers to %j, and to the head %s", async (id, managerChain, departmentHeadId) => {
    expect(await api.user(id)).toMatchObject({ managerChain, departmentHeadId });
  });

  test("a deactivated manager or head is passed over, until they are back", async () => {
    await api.ok("POST", "/users/lead/deactivate");
    expect(await api.user("dev")).toMatchObject({
      managerId: "lead",
      managerChain: ["cto", "ceo"],
      departmentHeadId: "cto",
    });
    await api.ok("PATCH", "/users/dev", { name: "Dev", managerId: "lead" });
    await api.ok("PATCH", "/departments/platform", { name: "platform", headId: "lead" });
    await api.ok("POST", "/users/lead/reactivate");
    expect((await api.get("dev", "/me")).body).toMatchObject({ name: "Dev", departmentHeadId: "lead" });
  });

  test.each([
    ["PATCH", "/departments/tech", { parentId: "platform" }, "400 invalid-input"],
    ["PATCH", "/departments/tech", { parentId: "tech" }, "400 invalid-input"],
    ["PATCH", "/departments/tech", { parentId: "abroad" }, "400 invalid-input"],
    ["PATCH", "/departments/tech", { name: " Sales" }, "409 already-exists"],
    ["PATCH", "/departments/tech", { name: "R/D" }, "400 invalid-input"],
    ["PATCH", "/departments/tech", { headId: "left" }, "400 unknown-person"],
    ["PATCH", "/departments/tech", { headId: "east" }, "400 unknown-person"],
    ["PATCH", "/departments/nowhere", {}, "404 not-found"],
    ["POST", "/departments", { id: "tech", name: "Other" }, "409 already-exists"],
    ["DELETE", "/departments/platform", undefined, "409 in-use"],
    ["PATCH", "/users/ceo", { managerId: "dev" }, "400 invalid-input"],
    ["PATCH", "/users/ceo", { managerId: "ceo" }, "400 invalid-input"],
    ["PATCH", "/users/ceo", { managerId: "left" }, "400 unknown-person"],
    ["PATCH", "/users/ceo", { departmentId: "abroad" }, "400 invalid-input"],
  ])("%s %s with %j is refused", async (method, path, body, problem) => {
    const before = await everyRow(database);
    expect(await problemOf(api.call("admin", method, path, body))).toBe(problem);
    expect(await everyRow(database)).toEqual(before);
  });

  test("two changes at once cannot close a circle from both ends", async () => {
    for (const id of ["a", "b"]) {
      await api.ok("POST", "/users", { id, name: id });
      await api.ok("POST", "/departments", { id, name: id });
    }
    for (const [path, field] of Object.entries({ users: "managerId", departments: "parentId" })) {
      const point = (from, to) => api.call("admin", "PATCH", `/${path}/${from}`, { [field]: to });
      const answers = await Promise.all([point("a", "b"), point("b", "a")]);
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 400]);
    }
  });

  test("a move that would nest departments more than 20 deep is refused", async () => {
    for (let level = 1; level <= 19; level++)
      await api.ok("POST", "/departments", {
        id: `d${level}`,
        name: "Deep",
        parentId: level > 1 ? `d${level - 1}` : null,
      });
    const { body } = await api.call("admin", "PATCH", "/departments/tech", { parentId: "d19" });
    expect(body.detail).toContain("at most 20 deep");
    await api.ok("PATCH", "/departments/tech", { parentId: "d18" });
    await api.ok("PATCH", "/departments/tech", { parentId: "company" });
  });

  test("only deactivated people do not keep a department from being deleted", async () => {
    await api.ok("DELETE", "/departments/sales");
    expect(await ids("/departments")).not.toContain("sales");
    expect((await api.user("left")).departmentId).toBeNull();
  });

  test("a change to a person keeps what it leaves out, and null clears", async () => {
    await api.ok("PATCH", "/users/dev", { email: "dev@example.com", groups: ["oncall"], roles: ["auditor"] });
    expect(await api.ok("PATCH", "/users/dev", { managerId: null })).toMatchObject({
      email: "dev@example.com",
      groups: ["oncall"],
      roles: ["auditor"],
      departmentId: "platform",
      managerId: null,
    });
  });

  test("a group is made, replaced and deleted", async () => {
    await api.ok("POST", "/groups", { id: "board", name: "Board", members: ["ceo"] });
    await api.ok("PUT", "/groups/board", { name: "The board", members: ["cto", "ceo"] });
    expect(await api.ok("GET", "/groups/board")).toEqual({
      id: "board",
      name: "The board",
      members: ["ceo", "cto"],
      tenant: null,
    });
    await api.ok("DELETE", "/groups/board");
    expect([await ids("/groups"), (await api.user("ceo")).groups]).toEqual([["oncall"], []]);
  });
});
