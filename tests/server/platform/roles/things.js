import { bpmn, chain, end, field, policy, serviceTask, start, step } from "../../../support/models.js";

let count = 0;
/** Everything in the tenant `east` has this word in its name, so that a leak to another tenant can be seen. */
export const named = () => `eastern${++count}`;

export const modelOf = (key) =>
  bpmn(
    key,
    ...[start(field("users", "users")), step("vote", policy("all-pass")), serviceTask("book", "acme.Ledger"), end()],
    chain("start", "vote", "book", "end"),
  );

/** Makes something new for a call to aim at, so that no call finds what another has left. */
export function thingsOver(api, pages, viewers, webhookUrl) {
  const { admin, requester } = viewers;
  const made = (make) => async () => {
    const id = named();
    return (await make(id))?.id ?? id;
  };
  const trigger = async (kind, on) =>
    (await api.context.engine.flowTriggers.add({ tenant: "east", key: (await things.process()).key, kind, on })).id;
  const things = {
    webhookUrl,
    person: made((id) => pages.createPerson(admin, { id, name: id })),
    group: made((id) => pages.saveGroup(admin, { id, name: id, members: [], isNew: true })),
    department: made((id) => pages.createDepartment(admin, { id, name: id })),
    account: made((id) => pages.createServiceAccount(admin, { id, name: id })),
    token: async () =>
      (await pages.createToken(admin, { accountId: await things.account(), name: "main", scope: "full" })).id,
    call: async () => (await pages.testWebhook(admin, await things.webhook())).id,
    webhook: made((id) => pages.createWebhook(admin, { url: `${webhookUrl}/${id}`, events: ["request.ended"] })),
    delivery: made(async (id) => {
      const webhookId = await things.webhook();
      const data = {
        id,
        tenant: "east",
        lane: webhookId,
        webhookId,
        payload: "{}",
        createdAt: new Date(),
        failedAt: new Date(),
        error: id,
      };
      return api.context.prisma.delivery.create({ data });
    }),
    standIn: made((id) => {
      const dates = { startsAt: new Date("2999-01-01"), endsAt: new Date("2999-01-02") };
      return api.context.prisma.standIn.create({
        data: { id, personId: "requester", standInId: "holder", createdBy: "admin", ...dates },
      });
    }),
    holiday: async () =>
      (await pages.setCalendarDays(admin, { from: "2999-05-01", working: false, name: named() })).after[0].day,
    file: async () => (await pages.uploadFile(requester, { name: named(), bytes: Buffer.from("paid") })).id,

    /** Only admins and the requester may start it. */
    async process() {
      const key = named();
      const [{ processId }] = (await pages.uploadProcess(admin, { bytes: Buffer.from(modelOf(key)) })).processes;
      await pages.saveBindings(admin, { processId, bindings: { "acme.Ledger": { kind: "nothing" } } });
      await pages.saveProcessAccess(admin, { processId, starterPeople: [requester.id], allowOverride: true });
      return { key, processId };
    },
    processDraft: async () =>
      (await pages.createProcessDraft(admin, { processId: (await things.process()).processId })).id,
    schedule: () => trigger("schedule", "2999-01-01"),
    subscription: () => trigger("event", "closing"),
    /** With no `users`, the start fails. */
    async failedStart() {
      const { key, processId } = await things.process();
      await pages.addTriggerByHand(admin, { process: key, event: key, variables: "" });
      await api.context.engine.signal({ name: key, tenant: "east" });
      return { processId, jobId: (await pages.logicFlowOverview(admin, { processId })).failedStarts.newest[0].id };
    },
    async saving(processId) {
      const { definitionId } = await pages.startForm(requester, processId);
      const key = named();
      return { form: { processId, definitionId }, key, draft: { id: key, seen: [] }, stamp: key, variables: {} };
    },
    async filed() {
      const { requestId } = await things.request();
      const where = { id: requestId };
      const { definition } = await api.context.prisma.instance.findUnique({ where, include: { definition: true } });
      return { requestId, processId: definition.processId };
    },
    /** The requester's task to resubmit. */
    async returned() {
      const { requestId, taskId } = await things.request();
      await pages.performTaskAction(viewers.holder, { taskId, action: "return", to: "requester", comment: "Why" });
      return (await pages.readRequest(requester, requestId)).tasks.find(({ kind }) => kind === "resubmit").id;
    },
    async draft() {
      const { processId } = await things.process();
      const saving = await things.saving(processId);
      await pages.saveDraft(requester, saving);
      return { form: saving.form, draftId: saving.key, key: saving.key };
    },
    /** `taskId` is the holder's, and a colleague has the other seat. */
    async request() {
      things.usual ??= await things.process();
      const variables = { users: ["holder", "colleague"] };
      const { id, tasks } = await pages.startRequest(requester, { process: things.usual.key, variables });
      await pages.performRequestAction(requester, { requestId: id, action: "copy", users: ["copied"] });
      return { requestId: id, taskId: tasks[0].id };
    },
  };
  return things;
}
