import { is, isIn, like, within } from "../query/filters.ts";
import { alwaysNull, type Table } from "../query/table.ts";

// A person has one name here, which is split at its first space.
const profile = {
  firstName: "split_part(person.name, ' ', 1)",
  lastName: "substring(person.name from ' (.*)')",
  email: "person.email",
};

export const users: Table = {
  noun: "user",
  from: "person",
  where: () => "person.kind = 'person'",
  tenant: "person.tenant",
  columns: { id: "person.id", ...profile },
  byId: is("person.id"),
  filters: {
    id: is("person.id"),
    idIn: isIn("person.id"),
    firstName: is(profile.firstName),
    firstNameLike: like(profile.firstName),
    lastName: is(profile.lastName),
    lastNameLike: like(profile.lastName),
    email: is(profile.email),
    emailLike: like(profile.email),
    memberOfGroup: within("select from membership where person_id = person.id", is("group_id")),
    memberOfTenant: is("nullif(person.tenant, '')"),
  },
  lacks: "potentialStarter",
  sorts: { userId: "person.id", ...profile },
  order: "person.id",
};

export const groups: Table = {
  noun: "group",
  from: "person_group",
  tenant: "person_group.tenant",
  columns: { id: "id", name: "name", ...alwaysNull("type") },
  byId: is("id"),
  filters: {
    id: is("id"),
    idIn: isIn("id"),
    name: is("name"),
    nameLike: like("name"),
    member: within(
      "select from membership where group_id = person_group.id and membership.tenant = person_group.tenant",
      is("person_id"),
    ),
    memberOfTenant: is("nullif(person_group.tenant, '')"),
  },
  lacks: "type",
  sorts: { id: "id", name: "name" },
  order: "id, person_group.tenant",
};
