/** What a column of a file of people can be read as. */
export const importColumns = [
  "id",
  "name",
  "firstName",
  "lastName",
  "otherName",
  "email",
  "department",
  "head",
  "manager",
  "groups",
  "role",
  "active",
  "leftOn",
] as const;
export type Column = (typeof importColumns)[number];

/** Several columns can make up one of these: the levels of a department's path, or a group each. */
export const joinedColumns: Column[] = ["department", "groups"];
