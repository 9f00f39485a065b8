/** What spreadsheets save as plain "CSV" in each region, by the labels of the WHATWG Encoding Standard. */
export const encodings = [
  "utf-8",
  "gbk",
  "big5",
  "shift_jis",
  "euc-kr",
  "windows-1252",
  "windows-1250",
  "windows-1251",
] as const;
export type Encoding = (typeof encodings)[number];
