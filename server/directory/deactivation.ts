import { actorOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Receipt } from "../platform/receipts.ts";
import { changeDirectory, checkAdminRemains, managedPerson } from "./changes.ts";
import { revokeStaleLinks } from "./passwords.ts";
import { type PersonView, personView } from "./person-views.ts";
import { revokeLeaversTokens } from "./tokens.ts";

/** Groups, reports and departments stay as they are, for a reactivation. Tasks go to a stand-in or the manager. */
const setActive =
  (active: boolean) =>
  async (context: Context, viewer: Viewer, personId: string, receipt?: Receipt<PersonView>): Promise<PersonView> => {
    const changed = await changeDirectory(context, async (transaction) => {
      const before = await managedPerson(transaction, viewer, personId);
      const data = { active, signInEpoch: { increment: active ? 0 : 1 } };
      const after = await transaction.person.update({ where: { id: before.id }, data });
      await checkAdminRemains(context, transaction, before, after);
      await revokeStaleLinks(transaction);
      await revokeLeaversTokens(transaction);
      const person = await personView(transaction, before.id);
      await receipt?.storeWith(transaction, person);
      return person;
    });
    if (!active) await context.engine.leavers.passOn(changed.id, actorOf(viewer));
    return changed;
  };

export const deactivatePerson = setActive(false);
export const reactivatePerson = setActive(true);
