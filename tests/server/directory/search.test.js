import { beforeAll, expect, test } from "vitest";
import { unaccented } from "../../../common/unaccented.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { onEachDatabase } from "../../support/databases.js";
import { useDirectory } from "./support.js";

const names = [
  "José Núñez",
  "ŁUKASZ Strauß",
  "Søren O’Neil",
  "Nguyễn Đức",
  "İpek Işık",
  "Ｗａｎｇ 王芳",
  "김민준",
  "Joseph",
];

onEachDatabase((database) => {
  const api = useDirectory(database, {});
  beforeAll(async () => {
    for (const [index, name] of names.entries()) await api.ok("POST", "/users", { id: `p${index}`, name });
  });

  test.each([
    ["jose", ["p0", "p7"]],
    ["JOSÉ NUN", ["p0"]],
    ["lukasz strauss", ["p1"]],
    ["soren o'neil", ["p2"]],
    ["nguyen duc", ["p3"]],
    ["ipek isik", ["p4"]],
    ["wang", ["p5"]],
    ["芳", ["p5"]],
    ["민준", ["p6"]],
    ["%", []],
    ["\u0301", []],
  ])("%s finds the same people in the list, a picker and the audit log", async (search, ids) => {
    const query = new URLSearchParams({ search });
    const sorted = (rows, key) => rows.map((row) => row[key]).sort();
    expect(sorted((await api.ok("GET", `/users?${query}`)).items, "id")).toEqual(ids);
    const picked = await servicesOver(api.context).searchDirectory(await api.viewer("admin"), {
      kinds: ["person"],
      search,
    });
    expect(sorted(picked, "id")).toEqual(ids);
    expect(sorted((await api.ok("GET", `/audit-log?${query}`)).items, "subject")).toEqual(ids);
  });

  test("the browser leaves out the same accents as the database", async () => {
    const rows = await database.sql`select unaccented(name) as name from unnest(${names}::text[]) name`;
    expect(rows.map(({ name }) => name)).toEqual(names.map(unaccented));
  });
});
