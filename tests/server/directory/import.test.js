import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { problemOf } from "../../support/api.js";
import { everyRow, onDatabase, onEachDatabase } from "../../support/databases.js";
import { useDirectory } from "./support.js";

const clean = [
  ["id", "name", "email", "department", "head", "manager", "groups", "role"],
  ["wei", "张伟", "wei@example.com", "Tech/Platform", "", "mia", "oncall", ""],
  ["mia", "Berg, Mia", "mia@example.com", "Tech", "yes", "", "oncall;board", "auditor"],
];
const quoted = (cell, separator) => (cell.includes(separator) ? `"${cell}"` : cell);
const csv = (rows, separator = ",", end = "\n") =>
  rows.map((row) => row.map((cell) => quoted(cell, separator)).join(separator) + end).join("");
const withHeader = (...header) => csv([header, ...clean.slice(1)]);
const withBytes = (text, word, hex) =>
  Buffer.concat(text.split(word).flatMap((part, index) => [Buffer.from(index ? hex : "", "hex"), Buffer.from(part)]));
const inGbk = withBytes(csv(clean), "张伟", "d5c5ceb0");

onEachDatabase((database) => {
  const api = useDirectory(database, { "007": {}, kim: {}, left: {} });
  const preview = (file, query = "") => api.ok("POST", `/users/import/preview${query}`, file);
  const problems = async (file, query) =>
    (await preview(file, query)).problems
      .flatMap(({ rows, code }) => (rows.length ? rows : [null]).map((row) => [row, code]))
      .sort(([a], [b]) => a - b);
  const described = ({ changes }) =>
    changes.map(({ id, name, fields }) => [
      id,
      name,
      ...fields.map(({ field, from, to }) => `${field}: ${from}→${to}`),
    ]);
  beforeAll(async () => {
    await api.ok("POST", "/users/import", "id,name,department,active\n007,Kim,A/Desk,\nkim,Kim,B/Desk,\nleft,Left,,no");
    for (const id of ["g1", "g2"]) await api.ok("POST", "/groups", { id, name: "Twice", members: [] });
  });

  test.each([
    ["a clean file", csv(clean)],
    ["a byte order mark and CRLF", `\uFEFF${csv(clean, ",", "\r\n")}`],
    ["semicolons", csv(clean, ";")],
    ["a line that names the separator", `sep=;\r\n${csv(clean, ";")}`],
    ["tabs in UTF-16", Buffer.from(`\uFEFF${csv(clean, "\t", "\r\n")}`, "utf16le")],
    ["the line ends of an old Mac", csv(clean, ",", "\r")],
    ["a title and empty rows", `Staff,,,\n\n${csv(clean).replaceAll("\n", "\n,,,,,,,\n\n")}`],
    ["empty columns at the end", csv(clean.map((row) => [...row, "", ""]))],
    ["spaces around cells", csv(clean).replace("wei,张伟,", " wei , 张伟\u3000,").replace(',"Berg', ', "Berg')],
    [
      "other headers",
      withHeader("Sign-in Name", " NAME", "E-Mail", "DEPARTMENT", "Head", "manager_id", "Groups", "Role"),
    ],
    ["Chinese headers", withHeader("登录名", "姓名", "邮箱", "部门", "部门负责人", "直属上级", "用户组", "角色")],
    ["Chinese values", csv(clean).replace("yes", "是").replace("auditor", "审计员").replace(";", "、")],
    ["a manager given by email", csv(clean).replace(",mia,oncall", ",MIA@example.com,oncall")],
    ["a manager given by name", csv(clean).replace(",mia,oncall", ',"berg, mia",oncall')],
    ["GBK", inGbk, "?encoding=GBK"],
    ["a byte order mark, whatever encoding is chosen", `\uFEFF${csv(clean)}`, "?encoding=gbk"],
  ])("%s gives the same preview", async (_, file, query = "") => {
    const summary = await preview(file, query);
    expect(summary).toMatchObject({
      problems: [],
      newDepartments: ["Tech", "Tech / Platform"],
      newGroups: ["oncall", "board"],
      ignoredColumns: [],
    });
    expect(described(summary)).toEqual([
      [
        "wei",
        "张伟",
        "email: →wei@example.com",
        "department: →Tech / Platform",
        "manager: →Berg, Mia (mia)",
        "groups: →oncall",
      ],
      [
        "mia",
        "Berg, Mia",
        "email: →mia@example.com",
        "department: →Tech",
        "head: no→yes",
        "groups: →board, oncall",
        "role: member→auditor",
      ],
    ]);
  });

  test("Windows-1252 has the letters that Latin-1 lacks", async () => {
    const { changes } = await preview(withBytes("id;name\nsimon;Šimon", "Š", "8a"), "?encoding=windows-1252");
    expect(changes[0].name).toBe("Šimon");
  });

  test.each([
    [inGbk, null, "wrong-encoding"],
    [Buffer.from("PK\x03\x04\x14\0\0\0"), null, "damaged-workbook"],
    ["", null, "no-header"],
    ["name,phone\nAna,123", null, "no-header"],
    ["id,name\n,\n", null, "no-rows"],
    ["id,name,姓名\na,b,c", 1, "repeated-column"],
    ['id,name\na,A\n\nb,"B\nc,C', 4, "open-quote"],
  ])("an unreadable file is refused with its cause (%#)", async (file, row, code) => {
    expect(await problems(file)).toEqual([[row, code]]);
  });

  test("each bad row has its error under the spreadsheet's row number, and nothing is imported", async () => {
    const rows = [
      ['fine,"Two\r\nlines",,New,yes,,new'],
      [""],
      [",Nameless", "no-id"],
      ["a:b,A", "bad-id"],
      ["1.10101E+17,A", "rounded-id"],
      ["fine,Again", "repeated-id"],
      ["Upper,A"],
      ["Upper,A", "repeated-id"],
      ["UPPER,A", "repeated-id"],
      ["Admin,A", "similar-id"],
      ["7,A", "similar-id"],
      ["b,,not an address", "bad-name", "bad-email"],
      ["c,C,,,maybe,,,boss,soon", "bad-role", "bad-active", "bad-head"],
      ["d,D,,,,nobody", "unknown-manager"],
      ["e,E,,,,A", "ambiguous-manager"],
      ["f,F,,,,left", "deactivated-manager"],
      ["g,G,,,,h", "manager-loop"],
      ["h,H,,,,g", "manager-loop"],
      ["i,I,,,,g"],
      ["j,J,,Desk", "ambiguous-department"],
      [`k,K,,${"x/".repeat(21)}`, "bad-department"],
      ["l,L,,new,yes", "repeated-head"],
      ["m,M,,,yes", "unfit-head"],
      ["n,N,,,,,a:b;twice", "bad-group", "ambiguous-group"],
      ["o,O,,,,,,,,stray", "extra-cell"],
    ];
    const file = ["id,name,email,department,head,manager,groups,role,active", ...rows.map(([row]) => row)].join("\r\n");
    const before = await everyRow(database);
    const expected = rows.flatMap(([, ...codes], index) => codes.map((code) => [index + 2, code]));
    expect(await problems(file)).toEqual(expected);
    const { status, body } = await api.post("admin", "/users/import", file);
    expect([status, body.problems.flatMap(({ rows }) => rows).length]).toEqual([400, expected.length]);
    expect(body.detail).toMatch(/^Nothing was imported. Row 4: The sign-in name is empty/);
    expect(await everyRow(database)).toEqual(before);
  });

  test("an import does what its preview said, and a second one changes nothing", async () => {
    const previewed = await preview(csv(clean));
    expect(await api.ok("POST", "/users/import", csv(clean))).toEqual(previewed);
    expect(await api.user("wei")).toMatchObject({
      name: "张伟",
      email: "wei@example.com",
      managerChain: ["mia"],
      departmentHeadId: "mia",
      groups: ["oncall"],
      roles: ["member"],
    });
    const before = await everyRow(database);
    expect(await api.ok("POST", "/users/import", csv(clean))).toMatchObject({ changes: [], unchanged: 2 });
    expect(await everyRow(database)).toEqual(before);
  });

  test("a missing column keeps its values, an empty cell clears one, and other columns are not read", async () => {
    const file = "id,manager,department,head,role,Password\nwei,,tech,yes,,hunter2hunter2\nmia,kim,Platform,no,,\nkim";
    const summary = await api.ok("POST", "/users/import", file);
    expect(described(summary)).toEqual([
      ["wei", "张伟", "department: Tech / Platform→Tech", "head: no→yes", "manager: Berg, Mia (mia)→"],
      ["mia", "Berg, Mia", "department: Tech→Tech / Platform", "manager: →Kim (kim)"],
    ]);
    expect(summary).toMatchObject({ unchanged: 1, ignoredColumns: ["Password"], newDepartments: [] });
    expect(await api.user("mia")).toMatchObject({
      roles: ["auditor"],
      groups: ["board", "oncall"],
      departmentHeadId: "wei",
    });
    expect((await api.tryPassword("wei", "hunter2hunter2")).status).toBe(401);
    expect((await api.get("kim", "/me")).status).toBe(200);
  });

  test("a circle that closes through someone who is not in the file is found", async () => {
    expect(await problems("id,manager\nkim,mia")).toEqual([[2, "manager-loop"]]);
  });

  test("the manual's example imports", async () => {
    const [, example] = /```csv\n(.*?)```/s.exec(readFileSync("docs/first-hour.md", "utf8"));
    expect(await preview(example, "?tenant=manual")).toMatchObject({ problems: [], ignoredColumns: [] });
  });
});

onDatabase((database) => {
  const api = useDirectory(database, { kim: {} });

  test("10,000 people import, and more are refused", async () => {
    const rows = (count) => Array.from({ length: count }, (_, n) => `p${n},P,D${n % 50}/T${n % 400},kim,g${n % 30}`);
    const file = (count) => `id,name,department,manager,groups\n${rows(count).join("\n")}`;
    for (const tooMuch of [file(10_001), `id\n${"\n".repeat(100_000)}a`, "x".repeat(5 * 2 ** 20 + 1)])
      expect(await problemOf(api.post("admin", "/users/import", tooMuch))).toBe("413 too-large");
    expect((await api.ok("POST", "/users/import", file(10_000))).changes).toHaveLength(10_000);
    expect(await api.user("p9999")).toMatchObject({ managerId: "kim", groups: ["g9"] });
  });
});
