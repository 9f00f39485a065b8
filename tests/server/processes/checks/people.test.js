import { beforeAll, expect, test } from "vitest";
import { useApi } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import { element, extensions, policy, stepSettings, straight, userTask } from "../../../support/models.js";

const asking = (sources, rule = policy("all-pass"), ...more) =>
  userTask("vote", undefined, {}, extensions(rule, element("countersign:approvers", {}, sources), ...more));
const person = (ref) => element("countersign:person", { ref });
const group = (ref) => element("countersign:group", { ref });
const [manager, head] = [element("countersign:manager"), element("countersign:department-head")];
const designating = (id) => policy("designated", { people: [id] });

onDatabase((database) => {
  const api = useApi(database, {
    boss: {},
    left: { managerId: "boss", groups: ["former"] },
    ana: { managerId: "left", groups: ["pair"] },
    ben: { managerId: "boss", groups: ["pair"] },
  });
  let count = 0;

  beforeAll(async () => {
    const { prisma } = api.context;
    await prisma.person.update({ where: { id: "left" }, data: { active: false } });
    await prisma.department.create({ data: { id: "sales", tenant: "", name: "Sales", headId: "boss" } });
    await prisma.person.updateMany({ where: { id: { in: ["ana", "ben", "boss"] } }, data: { departmentId: "sales" } });
  });

  /** Those of a second upload, which knows who may start it. */
  async function findingsOf(step, starterPeople) {
    const file = straight(`p${count++}`, step);
    await api.publish(file, { starterGroups: ["pair"], starterPeople });
    return (await api.upload(file)).body.findings;
  }

  test.each([
    ["unknown-person", "anna", userTask("vote", "anna"), userTask("vote", "ana")],
    ["unknown-person", "cfo", asking(person("ana"), designating("cfo")), asking(person("ana"), designating("boss"))],
    ["deactivated-person", "left", asking(person("left")), asking(person("ben"))],
    [
      "deactivated-person",
      "left",
      asking(person("ana"), undefined, stepSettings({ veto: ["left"] })),
      asking(person("ana")),
    ],
    ["nobody-asked", "names nobody", userTask("vote"), userTask("vote", "ana")],
    ["nobody-asked", "names nobody", asking([]), asking(person("ana"))],
    ["empty-group", "former", asking(group("former")), asking(group("pair"))],
    [
      "impossible-rule",
      "at most 2",
      asking(group("pair"), policy("count", { count: 3 })),
      asking([group("pair"), person("boss")], policy("count", { count: 3 })),
    ],
  ])("%s: %s", async (rule, text, wrong, right) => {
    expect(await findingsOf(wrong)).toMatchObject([
      { rule, severity: "warning", elementId: "vote", message: expect.stringContaining(text) },
    ]);
    expect(await findingsOf(right)).toEqual([]);
  });

  test.each([
    ["no-manager", manager],
    ["no-department-head", head],
  ])("%s names those who may start it and have none", async (rule, source) => {
    expect(await findingsOf(asking(source), ["boss"])).toMatchObject([
      { rule, message: expect.stringContaining("none: boss.") },
    ]);
    expect(await findingsOf(asking(source))).toEqual([]);
    const fallback = stepSettings({ whenNobody: { kind: "ask", person: "ben" } });
    expect(await findingsOf(asking(source, undefined, fallback), ["boss"])).toEqual([]);
  });
});
