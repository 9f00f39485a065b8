import { z } from "zod";
import type { PersonDetail, PersonView } from "./person-views.ts";

// How `/api/v1` shows people, whom it calls users.

export const userSchema = z.object({
  id: z.string(),
  name: z.string(),
  otherName: z.string().optional(),
  email: z.string().nullable(),
  managerId: z.string().nullable(),
  departmentId: z.string().nullable(),
  groups: z.array(z.string()),
  roles: z.array(z.string()),
  active: z.boolean(),
  tenant: z.string().nullable(),
});

export const presentUser = ({
  id,
  name,
  otherName,
  email,
  manager,
  department,
  groups,
  roles,
  active,
  tenant,
}: PersonView) => ({
  id,
  name,
  otherName: otherName ?? undefined,
  email,
  roles,
  active,
  managerId: manager?.id ?? null,
  departmentId: department?.id ?? null,
  groups: groups.map((group) => group.id),
  tenant: tenant || null,
});

export const answersUser = { answer: userSchema, present: presentUser };

export const answersUserDetail = {
  answer: userSchema.extend({ managerChain: z.array(z.string()), departmentHeadId: z.string().nullable() }),
  present: (person: PersonDetail) => ({
    ...presentUser(person),
    managerChain: person.managerChain.map(({ id }) => id),
    departmentHeadId: person.departmentHead?.id ?? null,
  }),
};
