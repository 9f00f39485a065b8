import { requireAdmin, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import type { Receipt } from "../receipts.ts";
import { managedPerson } from "./find.ts";
import { checkAdminRemains } from "./last-admin.ts";
import { changeDirectory } from "./lock.ts";
import { revokeStaleLinks } from "./password-links.ts";
import { type PersonView, personView } from "./person-views.ts";

/** Tasks, groups, reports and departments stay as they are, so that reactivating someone undoes it all. */
const setActive =
  (active: boolean) =>
  async (context: Context, viewer: Viewer, personId: string, receipt?: Receipt<PersonView>): Promise<PersonView> => {
    requireAdmin(viewer);
    return changeDirectory(context, async (transaction) => {
      const before = await managedPerson(transaction, viewer, personId);
      const data = { active, signInEpoch: { increment: active ? 0 : 1 } };
      const after = await transaction.person.update({ where: { id: before.id }, data });
      await checkAdminRemains(context, transaction, before, after);
      await revokeStaleLinks(transaction);
      const person = await personView(transaction, before.id);
      await receipt?.storeWith(transaction, person);
      return person;
    });
  };

export const deactivatePerson = setActive(false);
export const reactivatePerson = setActive(true);
