import { z } from "zod";
import { anyViewer, requireAdmin, requireOversight, requirePerson } from "../platform/access.ts";
import type { Department } from "../platform/database/generated/client.ts";
import { answersNothing, noInput, pageQuery, pageSchema, tenantQuery } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { answersUser, answersUserDetail, presentUser, userSchema } from "./api-shapes.ts";
import {
  calendarEntry,
  calendarQuery,
  clearCalendarDays,
  clearing,
  readCalendar,
  setCalendarDays,
  undoCalendarChange,
} from "./calendar.ts";
import { hideChecklist, readChecklist } from "./checklist.ts";
import { deactivatePerson, reactivatePerson } from "./deactivation.ts";
import { searchDepartments } from "./department-search.ts";
import {
  createDepartment,
  deleteDepartment,
  departmentChange,
  departmentInput,
  listDepartments,
  listDepartmentsWithSizes,
  updateDepartment,
} from "./departments.ts";
import {
  deleteGroup,
  type GroupView,
  groupInput,
  listGroupRows,
  listGroups,
  readGroup,
  saveGroup,
  setMembership,
} from "./groups.ts";
import { changeGroup, listMembers } from "./members.ts";
import { searchDirectory } from "./names.ts";
import { createPerson, personChange, personInput, updatePerson } from "./people.ts";
import { listPeople, peopleQuery, readOwnAccount, readPerson } from "./person-views.ts";
import {
  createServiceAccount,
  deleteServiceAccount,
  listServiceAccounts,
  updateServiceAccount,
} from "./service-accounts.ts";
import { hasTenants } from "./tenants.ts";
import { createToken, revokeToken } from "./tokens.ts";

const people = {
  searchDirectory: new UseCase({ right: anyViewer, run: searchDirectory, action: "keeps-page", lane: "searches" }),

  listPeople: new UseCase({ right: requireAdmin, run: listPeople, lane: "searches" }).route({
    method: "get",
    path: "/users",
    summary: "List people, by id (admin)",
    query: peopleQuery,
    input: ({ query }) => query,
    answer: pageSchema(userSchema),
    present: ({ items, next }) => ({ items: items.map(presentUser), next }),
  }),

  createPerson: new UseCase({ right: requireAdmin, run: createPerson, action: "refreshes-page" }).route({
    method: "post",
    path: "/users",
    summary: "Add a person (admin)",
    body: personInput,
    input: ({ body }) => body,
    status: 201,
    ...answersUser,
  }),

  readPerson: new UseCase({ right: requireAdmin, run: readPerson, action: "keeps-page" }).route({
    method: "get",
    path: "/users/{id}",
    summary: "Read a person, with whom they answer to (admin)",
    input: ({ id }) => id,
    ...answersUserDetail,
  }),

  updatePerson: new UseCase({ right: requireAdmin, run: updatePerson, action: "refreshes-page" }).route({
    method: "patch",
    path: "/users/{id}",
    summary: "Change the given fields of a person (admin)",
    body: personChange,
    input: ({ id, body }) => ({ ...body, id }),
    ...answersUser,
  }),

  deactivatePerson: new UseCase({ right: requireAdmin, run: deactivatePerson, action: "refreshes-page" }).route({
    method: "post",
    path: "/users/{id}/deactivate",
    summary: "Shut a person out, and stop choosing them as an approver (admin)",
    input: ({ id }) => id,
    ...answersUser,
  }),

  reactivatePerson: new UseCase({ right: requireAdmin, run: reactivatePerson, action: "refreshes-page" }).route({
    method: "post",
    path: "/users/{id}/reactivate",
    summary: "Bring a person back, as a member with no password (admin)",
    input: ({ id }) => id,
    ...answersUser,
  }),

  readOwnAccount: new UseCase({ right: requirePerson, run: readOwnAccount }).route({
    method: "get",
    path: "/me",
    summary: "Read the caller's own account",
    input: noInput,
    ...answersUserDetail,
  }),
};

const groupSchema = z.object({
  id: z.string(),
  name: z.string(),
  otherName: z.string().optional(),
  members: z.array(z.string()),
  tenant: z.string().nullable(),
});

const presentGroup = ({ id, name, otherName, members, tenant }: GroupView) => ({
  id,
  name,
  otherName: otherName ?? undefined,
  members: members.map((member) => member.id),
  tenant: tenant || null,
});

const answersGroup = { answer: groupSchema, present: presentGroup };

/** Each tenant has its own group ids. */
const oneGroup = { path: "/groups/{id}", query: tenantQuery };

const groups = {
  listGroups: new UseCase({ right: requireAdmin, run: listGroups }).route({
    method: "get",
    path: "/groups",
    summary: "List groups (admin)",
    query: pageQuery,
    input: ({ query }) => query,
    answer: pageSchema(groupSchema),
    present: ({ items, next }) => ({
      items: items.map((group) => ({
        ...group,
        otherName: group.otherName ?? undefined,
        tenant: group.tenant || null,
      })),
      next,
    }),
  }),

  listGroupRows: new UseCase({ right: requireAdmin, run: listGroupRows }),

  readGroup: new UseCase({ right: requireAdmin, run: readGroup }).route({
    method: "get",
    ...oneGroup,
    summary: "Read a group (admin)",
    input: ({ id, query }) => ({ id, tenant: query.tenant }),
    ...answersGroup,
  }),

  saveGroup: new UseCase({ right: requireAdmin, run: saveGroup, action: "refreshes-page" })
    .route({
      method: "post",
      path: "/groups",
      summary: "Add a group (admin)",
      body: groupInput,
      input: ({ body }) => ({ ...body, isNew: true as const }),
      status: 201,
      ...answersGroup,
    })
    .route({
      method: "put",
      ...oneGroup,
      summary: "Replace a group's name and members (admin)",
      body: groupInput.pick({ name: true, otherName: true, members: true }),
      input: ({ id, query, body }) => ({ ...body, id, tenant: query.tenant, isNew: false as const }),
      ...answersGroup,
    }),

  listMembers: new UseCase({ right: requireAdmin, run: listMembers, action: "keeps-page", lane: "searches" }),

  changeGroup: new UseCase({ right: requireAdmin, run: changeGroup, action: "refreshes-page" }),

  setMembership: new UseCase({ right: requireAdmin, run: setMembership }),

  deleteGroup: new UseCase({ right: requireAdmin, run: deleteGroup, action: "refreshes-page" }).route({
    method: "delete",
    ...oneGroup,
    summary: "Delete a group (admin)",
    input: ({ id, query }) => ({ id, tenant: query.tenant }),
    ...answersNothing,
  }),
};

const departmentSchema = z.object({
  id: z.string(),
  name: z.string(),
  otherName: z.string().optional(),
  parentId: z.string().nullable(),
  headId: z.string().nullable(),
  tenant: z.string().nullable(),
});

const presentDepartment = ({ id, name, otherName, parentId, headId, tenant }: Department) => ({
  id,
  name,
  otherName: otherName ?? undefined,
  parentId,
  headId,
  tenant: tenant || null,
});

const answersDepartment = { answer: departmentSchema, present: presentDepartment };

const departments = {
  listDepartmentsWithSizes: new UseCase({ right: requireAdmin, run: listDepartmentsWithSizes }),

  searchDepartments: new UseCase({
    // All requests is narrowed by department too.
    right: requireOversight,
    run: searchDepartments,
    action: "keeps-page",
    lane: "searches",
  }),

  listDepartments: new UseCase({ right: requireAdmin, run: listDepartments }).route({
    method: "get",
    path: "/departments",
    summary: "List every department, each followed by those inside it (admin)",
    input: noInput,
    answer: z.object({ items: z.array(departmentSchema) }),
    present: (tree) => ({ items: tree.map(presentDepartment) }),
  }),

  createDepartment: new UseCase({ right: requireAdmin, run: createDepartment, action: "refreshes-page" }).route({
    method: "post",
    path: "/departments",
    summary: "Add a department (admin)",
    body: departmentInput,
    input: ({ body }) => body,
    status: 201,
    ...answersDepartment,
  }),

  updateDepartment: new UseCase({ right: requireAdmin, run: updateDepartment, action: "refreshes-page" }).route({
    method: "patch",
    path: "/departments/{id}",
    summary: "Rename or move a department, or change its head (admin)",
    body: departmentChange,
    input: ({ id, body }) => ({ ...body, id }),
    ...answersDepartment,
  }),

  deleteDepartment: new UseCase({ right: requireAdmin, run: deleteDepartment, action: "refreshes-page" }).route({
    method: "delete",
    path: "/departments/{id}",
    summary: "Delete an empty department (admin)",
    input: ({ id }) => id,
    ...answersNothing,
  }),
};

const days = z.array(z.object({ day: z.iso.date(), working: z.boolean(), name: z.string() }));

const calendar = {
  readCalendar: new UseCase({ right: requireAdmin, run: readCalendar }).route({
    method: "get",
    path: "/calendar",
    summary: "List a year's holidays and make-up days (admin)",
    query: calendarQuery,
    input: ({ query }) => query,
    answer: z.object({ year: z.int(), timeZone: z.string(), days }),
    present: ({ year, timeZone, days }) => ({ year, timeZone, days }),
  }),

  setCalendarDays: new UseCase({ right: requireAdmin, run: setCalendarDays, action: "refreshes-page" }).route({
    method: "patch",
    path: "/calendar",
    summary: "Make one day or a run of days holidays or make-up days (admin)",
    body: calendarEntry,
    input: ({ body }) => body,
    answer: z.object({ days }),
    present: ({ after }) => ({ days: after }),
  }),

  clearCalendarDays: new UseCase({ right: requireAdmin, run: clearCalendarDays, action: "refreshes-page" }).route({
    method: "delete",
    path: "/calendar/{id}",
    summary: "Make the day with this date, and those up to `until`, ordinary ones again (admin)",
    query: clearing.pick({ until: true, tenant: true }),
    input: ({ id, query }) => ({ ...query, day: id }),
    ...answersNothing,
  }),

  undoCalendarChange: new UseCase({ right: requireAdmin, run: undoCalendarChange, action: "refreshes-page" }),
};

const serviceAccounts = {
  listServiceAccounts: new UseCase({ right: requireAdmin, run: listServiceAccounts }),
  createServiceAccount: new UseCase({ right: requireAdmin, run: createServiceAccount, action: "refreshes-page" }),
  updateServiceAccount: new UseCase({ right: requireAdmin, run: updateServiceAccount, action: "refreshes-page" }),
  deleteServiceAccount: new UseCase({ right: requireAdmin, run: deleteServiceAccount, action: "refreshes-page" }),
  createToken: new UseCase({ right: requireAdmin, run: createToken, action: "refreshes-page" }),
  revokeToken: new UseCase({ right: requireAdmin, run: revokeToken, action: "refreshes-page" }),
};

const installation = {
  hasTenants: new UseCase({ right: anyViewer, run: hasTenants }),
  readChecklist: new UseCase({ right: anyViewer, run: readChecklist }),
  hideChecklist: new UseCase({ right: requireAdmin, run: hideChecklist, action: "refreshes-page" }),
};

export const directoryUseCases = {
  ...installation,
  ...people,
  ...groups,
  ...departments,
  ...calendar,
  ...serviceAccounts,
};
