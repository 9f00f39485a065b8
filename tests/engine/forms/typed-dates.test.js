import { expect, test } from "vitest";
import { readTypedDate } from "../../../engine/forms/typed-date.ts";

test.each([
  "2026-01-25",
  " 2026/1/25 ",
  "2026.1.25",
  "2026。1。25",
  "2026–01–25",
  "20260125",
  "２０２６／１／２５",
  "2026年1月25日",
  "2026 年 1 月 25 号",
  "26年1月25日",
  "二〇二六年一月二十五日",
  "2026年1月25日（周日）",
  "2026/1/25 0:00",
  "25/1/2026",
  "1/25/2026",
  "25.01.2026",
  "Jan 25, 2026",
  "Sunday, 25th of January 2026",
  "25-JAN-2026",
  "2026 Jan 25",
])("%s is one day", (typed) => {
  expect(readTypedDate(typed)).toEqual({ day: "2026-01-25" });
});

test.each([
  ["1/5/2026", { either: ["2026-01-05", "2026-05-01"] }],
  ["2026/1/5", { day: "2026-01-05" }],
  ["5/5/2026", { day: "2026-05-05" }],
  ["5 Jan 2026", { day: "2026-01-05" }],
  ["Sept 1, 2026", { day: "2026-09-01" }],
  ["二〇二六年十月十日", { day: "2026-10-10" }],
  ["1月5日", { mistake: "no-year" }],
  ["26/1/5", { mistake: "no-year" }],
  ["2026/2/29", { mistake: "no-such-day" }],
  ["2026/25/1", { mistake: "no-such-day" }],
  ["2026/1", { mistake: "unreadable" }],
  ["2026/1/5 14:00", { mistake: "unreadable" }],
  ["2026/1/5 - 2026/1/8", { mistake: "unreadable" }],
  ["46027", { mistake: "unreadable" }],
  ["soon", { mistake: "unreadable" }],
])("%s gives %j", (typed, read) => {
  expect(readTypedDate(typed)).toEqual(read);
});
