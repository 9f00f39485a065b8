import { z } from "zod";
import {
  createDepartment,
  type DepartmentView,
  deleteDepartment,
  departmentChange,
  departmentInput,
  listDepartments,
  updateDepartment,
} from "../../directory/departments.ts";
import type { Department } from "../../platform/database/generated/client.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing } from "./schemas.ts";

const departmentSchema = z.object({
  id: z.string(),
  name: z.string(),
  parentId: z.string().nullable(),
  headId: z.string().nullable(),
  tenant: z.string().nullable(),
});

const departmentOf = ({ id, name, parentId, headId, tenant }: Department) => ({
  ...{ id, name, parentId, headId },
  tenant: tenant || null,
});

const answersDepartment = { answer: departmentSchema, present: departmentOf };

export const departmentRoutes: Mount[] = [
  route({
    method: "get",
    path: "/departments",
    summary: "List every department, each followed by those inside it (admin)",
    answer: z.object({ items: z.array(departmentSchema) }),
    present: (tree: DepartmentView[]) => ({ items: tree.map(departmentOf) }),
    run: ({ context, viewer }) => listDepartments(context, viewer),
  }),
  route({
    method: "post",
    path: "/departments",
    summary: "Add a department (admin)",
    body: departmentInput,
    status: 201,
    ...answersDepartment,
    run: ({ context, viewer, body, receipt }) => createDepartment(context, viewer, body, receipt),
  }),
  route({
    method: "patch",
    path: "/departments/{id}",
    summary: "Rename or move a department, or change its head (admin)",
    body: departmentChange,
    ...answersDepartment,
    run: ({ context, viewer, id, body }) => updateDepartment(context, viewer, { ...body, id }),
  }),
  route({
    method: "delete",
    path: "/departments/{id}",
    summary: "Delete an empty department (admin)",
    ...answersNothing,
    run: ({ context, viewer, id }) => deleteDepartment(context, viewer, id),
  }),
];
