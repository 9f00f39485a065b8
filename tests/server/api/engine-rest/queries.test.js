import { beforeAll, describe, expect, test } from "vitest";
import { onDatabase, onEachDatabase } from "../../../support/databases.js";
import { element, loop, straight, userTask } from "../../../support/models.js";
import { forked, review } from "./models.js";
import { untyped, useRest } from "./rest.js";
import { tables } from "./tables.js";

const day = (number) => `2030-02-0${number}T00:00:00.000+0000`;

onEachDatabase((database) => {
  const rest = useRest(database);

  describe("of three tasks", () => {
    const people = async (filters, paging = "") =>
      (await rest.post(`/task${paging}`, filters)).map(({ assignee }) => assignee).join(" ");

    beforeAll(async () => {
      const attributes = { name: "${title}", "flowable:priority": "${rank}", "flowable:dueDate": "${due}" };
      const definition = await rest.deploy(straight("three", userTask("review", "${who}", attributes)));
      for (const [rank, who, title, note] of [
        [1, "ana", "Buy chairs", "50%_off"],
        [2, "ben", "Buy desks", "2030-01-07T09:00:00Z"],
        [3, "o'neil", "Sell desks", null],
      ]) {
        const variables = {
          ...untyped({ rank, who, title, note, half: rank / 2 }),
          due: { type: "Date", value: day(rank) },
        };
        await rest.start(definition, {}, { variables, businessKey: `PO-${rank}` });
      }
    });

    const variable = (name, operator, value) => ({ processVariables: [{ name, operator, value }] });

    test.each([
      [{ assignee: "o'neil" }, "o'neil"],
      [{ assignee: "' or ''='" }, ""],
      [{ assigneeIn: ["ana", "ben", '"}'] }, "ana ben"],
      [{ name: "BUY CHAIRS" }, "ana"],
      [{ nameLike: "%desks" }, "ben o'neil"],
      [{ priority: 2 }, "ben"],
      [{ dueAfter: day(1), dueBefore: day(3) }, "ben"],
      [{ processInstanceBusinessKey: "PO-3" }, "o'neil"],
      [{ involvedUser: "ben" }, "ben"],
      [{ unassigned: true }, ""],
      [{ orQueries: [{ assignee: "ana", priority: 3 }], nameLike: "%e%" }, "o'neil"],
      [variable("rank", "gteq", 2), "ben o'neil"],
      [variable("rank", "lt", 1.5), "ana"],
      [variable("rank", "eq", "2"), ""],
      [variable("half", "eq", 1), "ben"],
      [variable("note", "eq", null), "o'neil"],
      [variable("note", "like", "50\\%%"), "ana"],
      [variable("note", "eq", "2030-01-07T09:00:00Z"), "ben"],
      [variable("due", "gt", day(2)), "o'neil"],
      [variable("title", "notLike", "Buy%"), "o'neil"],
      [variable("absent", "neq", 1), ""],
      [{ ...variable("WHO", "eq", "ANA"), variableNamesIgnoreCase: true, variableValuesIgnoreCase: true }, "ana"],
    ])("%j finds %j", async (filters, found) => {
      expect(await people(filters)).toBe(found);
    });

    test("a URL's variable filters are text, and may hold underscores", async () => {
      expect(await rest.get("/task", { processVariables: "note_eq_50%_off,who_neq_ben" })).toMatchObject([
        { assignee: "ana" },
      ]);
      expect(await rest.refusal("GET", "/task?processVariables=note")).toMatch(/^400 .*name_operator_value/);
    });

    test("sorting comes before paging, and a count ignores both", async () => {
      const sorting = [
        { sortBy: "created", sortOrder: "asc" },
        { sortBy: "dueDate", sortOrder: "desc" },
      ];
      expect(await people({ sorting }, "?firstResult=1&maxResults=1")).toBe("ben");
      expect(await people({ sorting }, "?maxResults=2147483647")).toBe("o'neil ben ana");
      expect(await people({ sorting, firstResult: 0, maxResults: 0 }, "?firstResult=1&maxResults=1")).toBe("ben");
      expect(await rest.get("/task/count?maxResults=1")).toEqual({ count: 3 });
      expect(await rest.refusal("GET", "/task?sortBy=name")).toMatch(/^400 .*together/);
      expect(await rest.refusal("GET", "/task?sortBy=colour&sortOrder=asc")).toMatch(/^400 .*"colour"/);
      expect(await rest.refusal("GET", "/task?firstResult=-1")).toMatch(/^400 .*firstResult/);
    });
  });

  describe("of two requests at different elements", () => {
    const ids = {};

    beforeAll(async () => {
      await rest.deploy(straight("inner", userTask("check", "cy")));
      const call = element("callActivity", { id: "call", calledElement: "inner" });
      const wide = forked("wide", userTask("sign", "${user}", {}, loop("users")), call);
      ids.wide = (await rest.run(wide, { users: ["ana", "ben"] })).id;
      ids.narrow = (await rest.run(straight("narrow", userTask("file", "clerk")))).id;
      [{ id: ids.inner }] = await rest.get("/process-instance", { superProcessInstance: ids.wide });
    });

    test.each([
      ["/process-instance", { activityIdIn: ["sign"] }, "wide"],
      ["/process-instance", { activityIdIn: ["check", "file"] }, "inner narrow"],
      ["/process-instance", { activityIdIn: ["inner", "start"] }, ""],
      ["/history/process-instance", { activityIdIn: ["call"] }, "wide"],
      ["/execution", { activityId: "sign" }, "wide wide"],
      ["/execution", { activityId: "check" }, "inner"],
      ["/execution", { processDefinitionKey: "inner" }, "inner inner"],
    ])("%s with %j finds %j", async (path, filters, expected) => {
      const found = await rest.post(path, filters);
      const nameOf = ({ id, processInstanceId = id }) => Object.keys(ids).find((key) => ids[key] === processInstanceId);
      expect(found.map(nameOf).map(String).sort().join(" ")).toBe(expected);
    });
  });

  describe.each(Object.entries(tables))("%s", (path, table) => {
    const samples = [true, day(1), 1, [{ name: "a", operator: "eq", value: 1 }], [{ operator: "gt", value: day(1) }]];

    test("each filter and sort runs, and each filter that it lacks is refused by name", async () => {
      for (const [name, { schema }] of Object.entries(table.filters)) {
        const value = samples.find((sample) => schema.safeParse(sample).success);
        expect(value, name).toBeDefined();
        expect(await rest.post(path, { [name]: value }), name).toBeInstanceOf(Array);
      }
      for (const sortBy of Object.keys(table.sorts))
        expect(await rest.get(path, { sortBy, sortOrder: "desc" }), sortBy).toBeInstanceOf(Array);
      for (const name of table.lacks?.match(/\S+/g) ?? [])
        expect(await rest.refusal("GET", `${path}/count?${name}=true`)).toMatch(new RegExp(`^400 .*"${name}"`));
    });
  });

  test("a filter that we lack is refused in a body and among alternatives too", async () => {
    const lacking = { assigneeExpression: "${currentUser()}" };
    for (const filters of [lacking, { orQueries: [{ assignee: "ana", ...lacking }] }])
      expect(await rest.refusal("POST", "/task", filters)).toMatch(/^400 .*"assigneeExpression" is not supported/);
  });
});

onDatabase((database) => {
  const rest = useRest(database);

  test("a list of 10,000 is given whole; one more must be paged", async () => {
    const many = straight("many", userTask("sign", "${user}", {}, loop("users")));
    await rest.run(many, { users: Array.from({ length: 10_000 }, (_, index) => `signer${index}`) });
    const filters = { processDefinitionKey: "many" };
    expect(await rest.get("/task", filters)).toHaveLength(10_000);

    await rest.run(review("many"));
    for (const paging of ["", "&maxResults=10001"])
      expect(await rest.refusal("GET", `/task?processDefinitionKey=many${paging}`)).toMatch(
        /^400 .*more than 10000.*firstResult/,
      );
    expect(await rest.get("/task/count", filters)).toEqual({ count: 10_001 });
    const pages = [
      await rest.get("/task", { ...filters, maxResults: 10_000 }),
      await rest.get("/task", { ...filters, firstResult: 10_000 }),
    ];
    expect(new Set(pages.flat().map(({ id }) => id)).size).toBe(10_001);
  });
});
