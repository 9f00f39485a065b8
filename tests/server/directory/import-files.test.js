import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { partsOf, workbookOf, zipped } from "../../support/workbooks.js";
import { useDirectory } from "./support.js";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

const header = ["Sign-in name", "Name", "Email", "Department", "Manager", "Active"];
const people = [
  ["1001", "Ute Lang", "ute@example.com", "Sales", "", "yes"],
  ["1002", "Jo Kurz", "jo@example.com", "Sales/North", "1001", "yes"],
  ["1003", "王小一", "wang@example.com", "Sales/North", "1002", "no"],
];
const clean = [header, ...people];
const titled = (...titles) => [titles, ...people];
const withColumn = (index, ...cells) => [header, ...people.map((row, n) => row.with(index, cells[n]))];
const beside = (rows, ...cells) => rows.map((row, n) => [...row, cells[n]]);

const csv = (rows, separator = ",") =>
  rows
    .map((row) => row.map((cell) => (/[,;\n"]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(separator))
    .join("\r\n");

/** Each is the clean table, as someone keeps it. */
const alike = {
  "Chinese titles": titled("工号", "员工姓名", "企业邮箱", "所属部门", "直属领导", "员工状态"),
  "English titles": titled("EMPLOYEE ID", "Employee name", "Work E-mail", "Dept.", "Line Manager", "Employment Status"),
  "hints and both languages": titled(
    "*工号（必填）",
    "姓名 Name",
    "Email (work):",
    "部门/Department",
    "直属主管\nManager",
    "状态",
  ),
  "first and last names": [
    ["Employee #", "First Name", "Last Name", ...header.slice(2)],
    ["1001", "Ute", "Lang", ...people[0].slice(2)],
    ["1002", "Jo", "Kurz", ...people[1].slice(2).with(2, "Lang, Ute")],
    ["1003", "小一", "王", ...people[2].slice(2).with(2, "Jo Kurz (1002)")],
  ],
  "a column for each level of department": beside(
    [header.with(3, "二级部门"), ...withColumn(3, "", "North", "North").slice(1)],
    "一级部门",
    ...Array(3).fill("Sales"),
  ),
  "a staff number that names managers, beside the account": beside(
    withColumn(4, "", "E1", "E2"),
    "工号",
    "E1",
    "E2",
    "E3",
  ),
  "titles, with a comma, and empty rows": [
    ["Staff list, January 2026"],
    ["Department", "All"],
    [],
    header,
    [],
    ...people,
    [],
  ],
  "a header of two rows": [
    ["工号", "姓名", "邮箱", "组织信息", "", "状态"],
    ["", "", "", "部门", "直属上级", ""],
    ...people,
  ],
  "fillers for no manager": withColumn(4, "N/A", "1001", "1002"),
  "totals, notes, headings and the header again": [
    header,
    ["Sales team"],
    people[0],
    ["", "小计", "1"],
    header,
    ...people.slice(1),
    ["-", "-", "-", "-", "-", "-"],
    ["Total", "3 people"],
    ["制表人：人事部"],
  ],
  "ids with a fraction, or marked as text": [
    header,
    ...people.map((row, n) => row.with(0, ["1001.0", "'1002", '="1003"'][n])),
  ],
  "HR's words for a status": withColumn(5, "试用期", "On Leave", "Terminated"),
  "managers' ids as amounts": withColumn(4, "", "1,001", "1 002"),
  "a leaving date that has lost its format": [header.with(5, "离职日期"), ...withColumn(5, "", "/", "43914").slice(1)],
  "leaving dates": [header.with(5, "Leaving date"), ...withColumn(5, "", "2999/1/5", "03/04/2020").slice(1)],
};

onDatabase((database) => {
  const api = useDirectory(database, {});
  const preview = (file, query = {}) => api.ok("POST", `/users/import/preview?${new URLSearchParams(query)}`, file);
  const result = ({ problems, changes }) => ({ problems, changes: changes.map(({ row: _, ...change }) => change) });
  const causes = async (...file) =>
    (await preview(...file)).problems.map(({ code, value }) => `${code} ${value}`.trim());
  const told = ({ changes }) =>
    changes.map(({ id, name, fields }) => [id, name, ...fields.map(({ to }) => to)].join(" | "));
  let expected;
  beforeAll(async () => {
    const summary = await preview(csv(clean));
    expect(told(summary)).toEqual([
      "1001 | Ute Lang | ute@example.com | Sales",
      "1002 | Jo Kurz | jo@example.com | Sales / North | Ute Lang (1001)",
      "1003 | 王小一 | wang@example.com | Sales / North | Jo Kurz (1002) | no",
    ]);
    expected = result(summary);
  });

  test.each(Object.entries(alike))("%s: the clean file's result, as CSV and as a workbook", async (_, rows) => {
    for (const file of [csv(rows), csv(rows, ";"), csv(rows, "\t"), await workbookOf({ People: rows })])
      expect(result(await preview(file))).toEqual(expected);
  });

  test("a title with a comma does not hide another separator", async () => {
    for (const separator of [";", "|", "，"])
      expect(result(await preview(`Staff list, January 2026\n${csv(clean, separator)}`))).toEqual(expected);
  });

  test("a workbook from LibreOffice is read as it is shown", async () => {
    const file = fixture("roster.xlsx");
    const first = await preview(file);
    expect(first).toMatchObject({
      sheets: ["说明", "花名册", "去年"],
      sheet: "花名册",
      problems: [{ code: "bad-active", value: "借调", rows: [7] }],
      statuses: [
        { value: "借调", active: null },
        { value: "正式", active: true },
        { value: "试用期", active: true },
      ],
      skippedRows: [{ row: 9, text: "合计 4" }, { row: 10 }],
      ignoredColumns: ["序号", "手机号"],
    });
    expect(JSON.stringify(first)).not.toContain("13800000001");
    const chosen = await preview(file, { statuses: "借调:active" });
    expect([chosen.problems, ...told(chosen)]).toEqual([
      [],
      "0007 | 王小一 | e7@example.com | 财务部",
      "1001 | José Núñez | e1001@example.com | 财务部 | 王小一 (0007)",
      "100234 | 李小二 | e100234@example.com | 财务部 / 应付组 | José Núñez (1001)",
      "0042 | 赵小四 | 财务部 / 应付组 | 王小一 (0007) | no",
    ]);
    expect(told(await preview(file, { sheet: "去年" }))).toEqual(["9 | 旧名单"]);
    expect(await causes(file, { sheet: "明年" })).toEqual(["no-such-sheet 明年"]);
  });

  test("of two lists of people, the admin chooses one", async () => {
    const file = await workbookOf({ Leavers: [header, people[0]], Staff: clean });
    expect(await causes(file)).toEqual(["several-sheets Leavers, Staff"]);
    expect(result(await preview(file, { sheet: "Staff" }))).toEqual(expected);
  });

  test.each([
    ["its title", titled(...header.with(4, "Reporting line")), "Reporting line:manager"],
    ["the people that it names", titled(...header.with(4, "Vorgesetzte, direkt")), "Vorgesetzte, direkt:manager"],
    ["its addresses", titled(...header.with(2, "")), "C:email"],
    ["being the only key but the address", titled(...header.with(0, "Personalnummer")), "personalnummer:id"],
  ])("a column that matters by %s stops the import until it is matched or left out", async (_, rows, columns) => {
    expect(await causes(csv(rows))).toContainEqual(expect.stringMatching(/^unmatched-column/));
    expect(await problemOf(api.post("admin", "/users/import", csv(rows)))).toBe("400 invalid-input");
    expect(result(await preview(csv(rows), { columns }))).toEqual(expected);
    expect((await causes(csv(rows), { columns: columns.replace(/\w+$/, "none") })).join()).not.toContain("unmatched");
  });

  test("a wrong match is corrected, and a wrong correction is named", async () => {
    const file = csv(beside(clean, "Role", "Engineer", "Engineer", "Engineer"));
    expect((await preview(file)).problems).toMatchObject([{ code: "bad-role", row: 2, rows: [2, 3, 4] }]);
    expect((await api.post("admin", "/users/import", file)).body.detail).toContain("Row 2 and 2 more:");
    expect(result(await preview(file, { columns: "G:none" }))).toEqual(expected);
    expect(await causes(file, { columns: "G:none,Z:name" })).toEqual(["no-such-column Z"]);
    expect(await problemOf(api.post("admin", "/users/import/preview?columns=G:job", file))).toBe("400 invalid-input");
  });

  const withCell = (xml) => {
    const parts = partsOf(fixture("roster.xlsx"));
    const path = "xl/worksheets/sheet2.xml";
    return zipped({ ...parts, [path]: parts[path].replace(/<c r="F5".*?<\/c>/, xml) });
  };
  const understating = (bytes) => {
    const copy = Buffer.from(bytes);
    // The size that the archive's directory gives for its last file.
    copy.writeUInt32LE(1000, copy.lastIndexOf("PK\x01\x02") + 24);
    return copy;
  };
  /** An encrypted workbook is the old container, with its content in a stream of this name. */
  const locked = () => {
    const bytes = fixture("roster.xls");
    bytes.write("EncryptedPackage", bytes.indexOf("Workbook", 0, "utf16le"), "utf16le");
    return bytes;
  };
  const bomb = () => zipped({ ...partsOf(fixture("roster.xlsx")), "xl/more.xml": " ".repeat(65 * 2 ** 20) }, 1);

  test.each([
    ["old-workbook", () => fixture("roster.xls")],
    ["locked-workbook", locked],
    ["damaged-workbook", () => fixture("roster.xlsx").subarray(0, 5000)],
    ["other-format", () => zipped({ "content.xml": "<office/>" })],
    ["other-format", () => "<html><table><tr><td>工号"],
    ["formula-error #N/A", () => withCell('<c r="F5" t="e"><f>VLOOKUP(1,A1,1)</f><v>#N/A</v></c>')],
    ["formula-error #FORMULA!", () => withCell('<c r="F5"><f>B4</f></c>')],
    ["formula-error #REF!", () => csv(withColumn(4, "", "#REF!", ""))],
    ["too-many-cells 花名册!XFD90000", () => withCell('<c r="XFD90000"><v>1</v></c>')],
    ["rounded-id 1.00E+05", () => csv([header, ["1.00E+05", "A"]])],
    ["rounded-id 1.10101199003071E+17", () => workbookOf({ People: [header, ["110101199003071234", "A"]] })],
    ["formatted-id 2026-01-05", () => workbookOf({ People: [header, [new Date("2026-01-05"), "A"]] })],
    ["formatted-id 1.001", () => csv([header, ["1.001", "A"]])],
    ["bad-date soon", () => "id,name,离职日期\na,A,soon"],
    ["half-name First name", () => "id,First name,Achternaam\na,Ute,Lang"],
    ["no-id", () => "工号,姓名,状态\n,王小一,在职\n2,李小二,在职"],
    ["no-name-column", () => "id,email\na,a@example.com\nb,b@example.com"],
    ["no-header", () => csv(people)],
  ])("the cause is named: %s", async (cause, file) => {
    expect(await causes(await file(), { statuses: "借调:active" })).toEqual([cause]);
  });

  test("a workbook that unpacks to too much is refused, also if it says otherwise", async () => {
    const file = bomb();
    expect([await causes(file), await causes(understating(file))]).toEqual([
      ["unpacks-too-large 64"],
      ["damaged-workbook"],
    ]);
  });

  test("people whose names sound like a total or a filler are kept", async () => {
    const file = "id,name,department\ntotal,Al Total,NA\nsum,Sum Li,\nnone,Nil,\n7,Count Basie,Total Rewards";
    expect(told(await preview(file))).toEqual([
      "total | Al Total | NA",
      "sum | Sum Li",
      "none | Nil",
      "7 | Count Basie | Total Rewards",
    ]);
  });

  test("a head can be named, and without sign-in names an address finds its person", async () => {
    await api.ok("PATCH", "/users/admin", { email: "Ute@example.com" });
    expect((await preview(csv(clean))).twins).toEqual([{ id: "1001", name: "Ute Lang", existing: "admin" }]);
    const file = "姓名,邮箱,部门,部门负责人\nUte,ute@example.com,Sales,Jo\nJo,jo@example.com,Sales,Jo";
    const summary = await api.ok("POST", "/users/import", file);
    expect(summary).toMatchObject({ isKeyedByEmail: true, twins: [], newHeads: [{ department: "Sales", name: "Jo" }] });
    expect(await api.user("admin")).toMatchObject({
      name: "Ute",
      roles: ["admin"],
      departmentHeadId: "jo@example.com",
    });
  });
});
