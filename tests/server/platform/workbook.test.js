import { expect, test } from "vitest";
import { workbookLimits, writeWorkbook } from "../../../server/platform/workbook.ts";
import { partsOf, sheetsOf } from "../../support/workbooks.js";

test("text stays text whatever it looks like, and numbers and dates have their types", async () => {
  const texts = ["=1+1", "@SUM(A1)", "00123", "4500012345678901234", "constructor", "__proto__", "<b> & 张伟"];
  const bytes = await writeWorkbook([
    { sheet: "Requests", rows: [["Header"], texts] },
    { sheet: "Lines: a/b", rows: [["Amount"]] },
    { sheet: "Requests", rows: [[{ digits: "1200.50", isMoney: true }, { digits: "9007199254740993" }, null, 7]] },
    {
      sheet: "Requests",
      rows: [[{ moment: "2030-01-31" }, { moment: "2030-01-31 06:00:00" }, { moment: "1850-01-01" }]],
    },
    { sheet: "lines  A?B", rows: [["_x0041_"]] },
  ]);
  const sheets = await sheetsOf(bytes);
  expect(Object.keys(sheets)).toEqual(["Requests", "Lines  a b", "lines  A B (2)"]);
  const [, text, numbers, dates] = sheets.Requests;
  expect(text).toEqual(texts);
  expect(numbers.slice(0, 4)).toEqual([1200.5, "9007199254740993", null, 7]);
  expect(dates.slice(0, 3)).toEqual([new Date("2030-01-31"), new Date("2030-01-31T06:00Z"), "1850-01-01"]);
  const parts = partsOf(bytes);
  expect(parts["xl/worksheets/sheet1.xml"]).not.toContain("<f>");
  expect(parts["xl/styles.xml"]).toContain("#,##0.00");
  expect(parts["xl/sharedStrings.xml"]).toContain("_x005F_x0041_");
});

test("rows past a limit are refused as they come, and the next workbook is written", async () => {
  function* endless() {
    for (;;) yield { sheet: "Long", rows: [Array(100).fill("x".repeat(30_000))] };
  }
  await expect(writeWorkbook(endless())).rejects.toMatchObject({
    code: "workbook-too-large",
    message: expect.stringContaining(workbookLimits.characters.toLocaleString("en")),
  });
  expect(await sheetsOf(await writeWorkbook([{ sheet: "Short", rows: [["a"]] }]))).toEqual({ Short: [["a"]] });
});
