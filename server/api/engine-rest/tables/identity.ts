import { is, isIn, like, within, withText } from "../query/filters.ts";
import { byKey } from "../query/finders.ts";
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
  stored: {
    name: "person",
    orders: ["person.id"],
    finders: {
      byId: byKey,
      id: byKey,
      idIn: byKey,
      memberOfGroup: {
        ranges(_, value, { bind }) {
          const group = bind(value, "text");
          const listed = `select person_id as id, person_id as at from membership where tenant = key.value and group_id = ${group}`;
          return [{ keys: `select tenant from person_group where id = ${group}`, listed, orders: ["person.id"] }];
        },
      },
    },
  },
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
  order: ["person.id"],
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
    member: withText(
      (person) => `(tenant, id) in (select tenant, group_id from membership where person_id = ${person})`,
    ),
    memberOfTenant: is("nullif(person_group.tenant, '')"),
  },
  lacks: "type",
  sorts: { id: "id", name: "name" },
  order: ["id", "person_group.tenant"],
};
