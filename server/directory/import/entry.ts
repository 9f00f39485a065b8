import type { Person } from "../../platform/database/generated/client.ts";
import type { Report } from "./problems.ts";
import type { PersonRow } from "./rows.ts";

export type PlannedPerson = Pick<
  Person,
  "id" | "name" | "otherName" | "email" | "roles" | "active" | "managerId" | "departmentId"
> & {
  groups: string[];
};

/** One row of the file, with its person as they are and as they will be. */
export interface Entry extends PersonRow {
  before?: PlannedPerson;
  after: PlannedPerson;
  report: Report;
}
