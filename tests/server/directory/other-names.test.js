import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { straight, userTask } from "../../support/models.js";

onDatabase((database) => {
  const api = useApi(database, { ana: {} });
  const reader = async (id, language) => ({ ...(await api.viewer(id)), language });
  let services;

  beforeAll(async () => {
    services = servicesOver(api.context);
    await api.post("admin", "/departments", { id: "finance", name: "财务部", otherName: "Finance" });
    await api.post("admin", "/groups", { id: "buyers", name: "Buyers", otherName: "采购组", members: [] });
    const wei = { id: "e17", name: "张伟", otherName: "Wayne Zhang", departmentId: "finance", groups: ["buyers"] };
    await api.post("admin", "/users", wei);
    await api.publish(straight("ask", userTask("check", "e17")), { everyoneMayStart: true });
  });

  test.each([
    ["en", "Wayne Zhang", "Finance", "Buyers"],
    ["zh-CN", "张伟", "财务部", "采购组"],
    [undefined, "张伟", "财务部", "Buyers"],
  ])("a reader of %s gets each name in that language, and finds it by either", async (language, ...names) => {
    const [ana, admin] = [await reader("ana", language), await reader("admin", language)];
    const { id } = await api.start("ask", {}, "ana");
    const { department, groups } = await services.readPerson(admin, "e17");
    const { openTasks } = await services.requestDetail(ana, id);
    expect([openTasks[0].assignee.name, department.name, groups[0].name]).toEqual(names);

    const picked = async (search) =>
      (await services.searchDirectory(ana, { kinds: ["person", "group"], search })).map(({ name }) => name);
    expect(await Promise.all(["wayne", "张伟", "采购"].map(picked))).toEqual([[names[0]], [names[0]], [names[2]]]);
    expect(await services.searchDepartments(admin, { search: "finan" })).toEqual([{ id: "finance", path: [names[1]] }]);
    for (const comment of ["@Wayne Zhang please look", "@张伟请看"]) {
      const { mentioned } = await services.readMentions(ana, { requestId: id, comment, picked: [] });
      expect(mentioned).toMatchObject([{ id: "e17", name: names[0], department: names[1] }]);
    }
  });

  test("the audit log names an entry's subject in the reader's language", async () => {
    const names = async (language) =>
      (await services.listAuditLog(await reader("admin", language), {})).items.map(({ name }) => name);
    expect(await names("en")).toEqual(expect.arrayContaining(["Wayne Zhang", "Finance", "Buyers"]));
    expect(await names("zh-CN")).toEqual(expect.arrayContaining(["张伟", "财务部", "采购组"]));
  });

  test.each([
    ["工号,姓名,英文名,直属上级\ne20,李娜,Lena Li,Wayne Zhang", "e20", "李娜", "Lena Li"],
    ["Employee ID,中文名,Name,Manager\ne21,王芳,Emma Wang,张伟", "e21", "Emma Wang", "王芳"],
  ])("a file's second name is imported, and either name finds a manager: %j", async (csv, id, name, otherName) => {
    await services.importPeople(await api.viewer("admin"), { bytes: Buffer.from(csv) });
    expect((await api.get("admin", `/users/${id}`)).body).toMatchObject({ name, otherName, managerId: "e17" });
  });

  test("the API has it only where it is set, keeps it unless told, and logs its change", async () => {
    const patched = async (change) => (await api.call("admin", "PATCH", "/users/e17", change)).body;
    expect(await patched({ email: "wei@example.com" })).toMatchObject({ name: "张伟", otherName: "Wayne Zhang" });
    expect(await patched({ otherName: " " })).not.toHaveProperty("otherName");
    const [{ text }] = await database.sql`select text from audit_entry order by sequence desc limit 1`;
    expect(JSON.parse(text).changes).toEqual({ otherName: { before: "Wayne Zhang", after: null } });
  });
});
