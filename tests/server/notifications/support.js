import { afterAll, beforeAll, beforeEach } from "vitest";
import { Isolation } from "../../../engine/services/jobs/isolation.ts";
import { Courier } from "../../../server/notifications/courier.ts";
import { readSettings } from "../../../server/platform/settings.ts";
import { useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { startMailServer, startReceiver } from "../../support/receivers.js";

export const url = "https://approvals.example.com";

/** The API with a courier, a mail server and a receiver. Each test begins with nothing told and no endpoint. */
export function usePost(database, people) {
  const options = { clock: movableClock() };
  const outside = {};
  beforeAll(async () => {
    Object.assign(outside, { mailbox: await startMailServer(), receiver: await startReceiver() });
    const { mail, allowedHosts } = readSettings({ ...outside.mailbox.settings, ...outside.receiver.settings });
    Object.assign(options, { mail, allowedHosts });
  });
  const api = useApi(database, people, options);
  beforeEach(async () => {
    await database.sql`truncate delivery, notification, webhook, webhook_call, preference`;
    Object.assign(outside.mailbox, { mails: [], refusing: undefined, refusals: {}, stages: {} });
    Object.assign(outside.receiver, { calls: [], answer: () => 204 });
    Object.assign(api, outside);
  });
  afterAll(() => Promise.all([outside.mailbox.close(), outside.receiver.close()]));

  const seen = new Set();
  return Object.assign(api, {
    clock: options.clock,
    /** Each stands for a node of its own. */
    courier(settings, more) {
      const engine = { ...api.context.engine, isolation: new Isolation() };
      return new Courier(
        { ...api.context, engine, ...more, settings: { ...api.context.settings, ...settings } },
        { url },
      );
    },
    deliver: (settings) => api.courier(settings).deliverDue(),

    /** What everyone has been told since it was last asked, like `["ana assigned", "sam assigned for ana"]`. */
    async told() {
      await api.deliver();
      const rows = await api.context.prisma.notification.findMany();
      return rows
        .filter(({ id }) => !seen.has(id) && seen.add(id))
        .map(({ personId, kind, forId }) => `${personId} ${kind}${forId ? ` for ${forId}` : ""}`)
        .sort();
    },
    update: (id, data) => api.context.prisma.person.update({ where: { id }, data }),
  });
}
