import { z } from "zod";
import type { Named } from "../../engine/base/named.ts";
import { bindingSchema } from "../../engine/model/bindings.ts";
import { stepActions, stepSettingsSchema } from "../../engine/model/step-settings.ts";
import { anyViewer, requireManager, requireOperator, requireOversight } from "../platform/access.ts";
import { answersNothing, type HttpCall, tenantQuery, unchanged } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { accessChanges, accessSchema, readProcessAccess, saveProcessAccess } from "./access.ts";
import { answersChecked, answersPublished, checkedSchema, processInPath } from "./api-shapes.ts";
import { setProcessArchived } from "./archive.ts";
import { type ProcessBindings, readBindings, rebinding, requireBinder, saveBindings } from "./bindings.ts";
import { catalogue, catalogueCategories, recentlyFiled, startForm } from "./catalogue.ts";
import { compareVersions } from "./compare/compare.ts";
import { differenceSchema } from "./compare/differences.ts";
import { discardQuery, discards } from "./discarding.ts";
import { checkFile, downloadVersion, uploadProcess } from "./files.ts";
import { listProcesses, processNames, processOverview } from "./overview.ts";
import { policyForm, savePolicy } from "./policy.ts";
import { tryPolicy } from "./policy-trial.ts";
import { type RouteStep, routeAhead, routeQuestion } from "./route-preview.ts";
import { saveStepSettings, stepChange, stepForm } from "./step-settings.ts";
import { setProcessSuspended } from "./suspension.ts";

const versions = {
  listProcesses: new UseCase({ right: requireManager, run: listProcesses }),
  processNames: new UseCase({ right: requireOversight, run: processNames }),
  processOverview: new UseCase({ right: requireManager, run: processOverview }),
  downloadVersion: new UseCase({ right: requireManager, run: downloadVersion }),
  setProcessSuspended: new UseCase({ right: requireManager, run: setProcessSuspended, action: "refreshes-page" }),

  setProcessArchived: new UseCase({ right: requireManager, run: setProcessArchived, action: "refreshes-page" }).route(
    ...(["archive", "unarchive"] as const).map((action) => ({
      method: "post" as const,
      path: `/processes/{id}/${action}`,
      summary:
        action === "archive"
          ? "Take the process with this key out of use. Its requests go on (admin)"
          : "Bring an archived process back into use (admin)",
      query: tenantQuery,
      input: async (call: HttpCall) => ({ processId: await processInPath(call), archived: action === "archive" }),
      ...answersNothing,
    })),
  ),

  uploadProcess: new UseCase({ right: requireOperator, run: uploadProcess, action: "refreshes-page" }).route({
    method: "post",
    path: "/processes",
    summary: "Publish the processes of a BPMN file (admin or service account)",
    query: tenantQuery.extend(discardQuery.shape),
    body: "xml",
    input: (call) => ({ bytes: call.bytes, tenant: call.query.tenant, discardSettings: discards(call) }),
    ...answersPublished,
  }),

  checkFile: new UseCase({ right: requireOperator, run: checkFile }).route({
    method: "post",
    path: "/processes/check",
    summary: "Check a BPMN file without publishing it (admin or service account)",
    query: tenantQuery,
    body: "xml",
    input: ({ bytes, query }) => ({ bytes, tenant: query.tenant }),
    ...answersChecked,
  }),

  compareVersions: new UseCase({ right: requireManager, run: compareVersions, isAsWritten: true }).route({
    method: "get",
    path: "/processes/{id}/differences",
    summary: "Say in words how two versions differ: by default, the newest and the one before it",
    query: z.object({
      from: z.int().optional(),
      to: z.int().optional(),
      locale: z.enum(["en", "zh-CN"]).optional(),
      ...tenantQuery.shape,
    }),
    input: async (call) => ({ ...call.query, processId: await processInPath(call) }),
    answer: z.object({ from: z.int(), to: z.int(), differences: z.array(differenceSchema) }),
    present: ({ from, to, differences }) => ({ from, to, differences }),
  }),
};

const ofAccess = { path: "/processes/{id}/access", query: tenantQuery, answer: accessSchema, present: unchanged };

const access = {
  readProcessAccess: new UseCase({ right: requireManager, run: readProcessAccess }).route({
    method: "get",
    ...ofAccess,
    summary: "Read who may start, manage and decide the process with this key (admin)",
    input: processInPath,
  }),

  saveProcessAccess: new UseCase({ right: requireManager, run: saveProcessAccess, action: "refreshes-page" }).route({
    method: "patch",
    ...ofAccess,
    summary: "Change access settings. Those that are left out stay as they are (admin)",
    body: accessChanges,
    input: async (call) => ({ ...call.body, processId: await processInPath(call) }),
  }),
};

const hostCodeUse = z.object({
  place: z.string(),
  elementId: z.string(),
  event: z.string().optional(),
  source: z.string().optional(),
  language: z.string().optional(),
  hasOwnPolicy: z.boolean().optional(),
  fork: z.array(z.object({ flowId: z.string(), leadsTo: z.string(), condition: z.string().optional() })).optional(),
});

const hostCode = z.object({
  name: z.string(),
  optional: z.boolean(),
  bound: z.boolean(),
  binding: bindingSchema.nullable(),
  kinds: z.array(z.string()),
  plugins: z.array(z.string()),
  uses: z.array(hostCodeUse),
});

const routeField = z.object({
  name: z.string(),
  label: z.string(),
  type: z.string(),
  steps: z.array(z.string()),
  binding: bindingSchema.nullable(),
  kinds: z.array(z.string()),
});

const ofBindings = {
  path: "/processes/{id}/bindings",
  query: tenantQuery,
  answer: checkedSchema.extend({ version: z.int(), items: z.array(hostCode), fields: z.array(routeField) }),
  present: ({ items, fields, ...process }: ProcessBindings) => ({
    ...process,
    fields: fields.map(({ name, field: { label, type }, steps, binding, canBeGiven }) => ({
      name,
      label,
      type,
      steps: steps.map(({ id }) => id),
      binding,
      kinds: canBeGiven ? ["requester", "value"] : ["requester"],
    })),
    items: items.map(({ name, isOptional, isBound, binding, kinds, plugins, uses }) => ({
      name,
      optional: isOptional,
      bound: isBound,
      binding,
      kinds,
      plugins,
      uses: uses.map(({ element: _, ...rest }) => rest),
    })),
  }),
};

const bindings = {
  readBindings: new UseCase({ right: requireOperator, run: readBindings }).route({
    method: "get",
    ...ofBindings,
    summary: "List the host code that the process with this key names, and its bindings (admin or service account)",
    input: processInPath,
  }),

  saveBindings: new UseCase({ right: requireBinder, run: saveBindings, action: "refreshes-page" }).route({
    method: "patch",
    ...ofBindings,
    summary:
      "Change bindings, which publishes the next version (admin or service account; for fields, its own admins too)",
    body: rebinding,
    input: async (call) => ({ ...call.body, processId: await processInPath(call) }),
  }),
};

const ofStep = { path: "/processes/{id}/step-settings", query: z.object({ step: z.string(), ...tenantQuery.shape }) };

const stepAsked = async (call: HttpCall) => ({ processId: await processInPath(call), step: call.query.step ?? "" });

const steps = {
  policyForm: new UseCase({ right: requireManager, run: policyForm }),
  tryPolicy: new UseCase({ right: requireManager, run: tryPolicy, action: "keeps-page" }),
  savePolicy: new UseCase({ right: requireManager, run: savePolicy, action: "refreshes-page" }),

  stepForm: new UseCase({ right: requireManager, run: stepForm }).route({
    method: "get",
    ...ofStep,
    summary: "Read the settings of one step of the process with this key (admin)",
    input: stepAsked,
    answer: z.object({ version: z.int(), settings: stepSettingsSchema, offered: z.array(z.enum(stepActions)) }),
    present: ({ process, settings, offered }) => ({ version: process.version, settings, offered }),
  }),

  saveStepSettings: new UseCase({ right: requireManager, run: saveStepSettings, action: "refreshes-page" }).route({
    method: "put",
    ...ofStep,
    summary: "Replace a step's settings, which publishes the next version (admin)",
    body: stepChange,
    input: async (call) => ({ ...call.body, ...(await stepAsked(call)) }),
    answer: z.object({ version: z.int() }),
    present: unchanged,
  }),
};

const named = z.object({ id: z.string(), name: z.string() });
const presentNamed = ({ id, name }: Named) => ({ id, name });

const routeStep = z.object({
  step: z.string(),
  name: z.string(),
  people: z.array(named.nullable()).nullable(),
  offeredTo: z.object({ people: z.array(named), groups: z.array(named) }).nullable(),
  skipped: z.boolean(),
  away: z.array(z.object({ person: named, until: z.iso.date(), standIn: named.nullable() })),
});

const presentStep = ({ id, name, people, offeredTo, isSkipped, away }: RouteStep) => ({
  step: id,
  name,
  people: people?.map((person) => person && presentNamed(person)) ?? null,
  offeredTo: offeredTo
    ? { people: offeredTo.people.map(presentNamed), groups: offeredTo.groups.map(presentNamed) }
    : null,
  skipped: isSkipped,
  away: away.map(({ person, until, standIn }) => ({
    person: presentNamed(person),
    until,
    standIn: standIn && presentNamed(standIn),
  })),
});

const forRequesters = {
  catalogue: new UseCase({ right: anyViewer, run: catalogue }),
  catalogueCategories: new UseCase({ right: anyViewer, run: catalogueCategories, action: "keeps-page" }),
  recentlyFiled: new UseCase({ right: anyViewer, run: recentlyFiled }),
  startForm: new UseCase({ right: anyViewer, run: startForm }),

  routeAhead: new UseCase({ right: anyViewer, run: routeAhead, action: "keeps-page" }).route({
    method: "post",
    path: "/processes/{id}/route-preview",
    summary: "Show whom a request with these values would ask, without starting it",
    query: tenantQuery,
    body: routeQuestion,
    input: async (call) => ({ ...call.body, processId: await processInPath(call) }),
    answer: z.object({ steps: z.array(routeStep), possibleSteps: z.array(routeStep) }),
    present: (steps) => ({
      steps: steps.filter(({ isCertain }) => isCertain).map(presentStep),
      possibleSteps: steps.filter(({ isCertain }) => !isCertain).map(presentStep),
    }),
  }),
};

export const processUseCases = { ...versions, ...access, ...bindings, ...steps, ...forRequesters };
