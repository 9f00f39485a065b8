import { z } from "zod";
import { limits } from "../base/limits.ts";
import { capabilitiesOf } from "../policies/built-in/index.ts";
import type { UserTask } from "./graph.ts";

// What an admin sets for one step, beside its policy. It is stored as JSON in the model, so a key never changes meaning.

const id = z.string().trim().min(1).max(limits.idLength);

export const stepActions = [
  ...(["take-back", "transfer", "delegate", "add-parallel", "add-before", "add-after", "remove"] as const),
  ...(["return", "withdraw", "copy", "remind", "subtask"] as const),
];
export type StepAction = (typeof stepActions)[number];

/** Unless everyone must approve, a friend's extra seat could help a vote through. */
export function isOfferedByDefault(action: StepAction, policy: string | undefined): boolean {
  return action !== "add-parallel" || policy === undefined || Boolean(capabilitiesOf(policy).unanimous);
}

const span = z.union([
  z.strictObject({ hours: z.number().positive().max(10_000) }),
  z.strictObject({ workingDays: z.int().min(1).max(365) }),
]);
export type Span = z.output<typeof span>;

const deadline = z.strictObject({
  /** From when each task opens. */
  due: span,
  /** Hours before it is due. */
  reminders: z.array(z.number().min(0).max(10_000)).max(5).default([]),
  /** `escalate` moves it to the holder's manager. */
  whenDue: z
    .union([
      z.strictObject({ kind: z.enum(["remind", "escalate", "approve", "reject"]) }),
      z.strictObject({ kind: z.literal("reassign"), to: id }),
    ])
    .default({ kind: "remind" }),
});

export const stepSettingsSchema = z.strictObject({
  /** Only those that differ from the default. */
  actions: z.partialRecord(z.enum(stepActions), z.boolean()).default({}),
  /** Anyone who is not listed weighs 1. Only a policy that `weighs` reads them. */
  weights: z
    .array(z.strictObject({ person: id, weight: z.int().min(1).max(1000) }))
    .max(1000)
    .default([]),
  veto: z.union([z.literal("anyone"), z.array(id).max(1000)]).default([]),
  hearEveryone: z.boolean().default(false),
  /** To whom a designated person may give their seat without an admin. */
  deputies: z
    .array(z.strictObject({ person: id, deputy: id }))
    .max(1000)
    .default([]),
  whenNobody: z
    .union([z.strictObject({ kind: z.enum(["wait", "skip"]) }), z.strictObject({ kind: z.literal("ask"), person: id })])
    .default({ kind: "wait" }),
  /** `process` follows the process's own setting, which `recuse` and `manager` can tighten for this step. */
  whenRequester: z.enum(["process", "recuse", "manager"]).default("process"),
  /** For someone who approved the step before this one. */
  whenRepeated: z.enum(["ask", "approve"]).default("ask"),
  /** The fields that its votes are about. Absent, they are about all of the request's data. */
  guards: z.array(id).max(1000).optional(),
  /** Whether approvals outlive a return, while what they guard has not changed. */
  keepsVotes: z.boolean().default(false),
  /** For the start form's fields. One that is not listed is read-only. */
  fields: z
    .array(z.strictObject({ name: id, access: z.enum(["editable", "read-only", "hidden"]) }))
    .max(1000)
    .default([]),
  /** For a field whose value picks the route: the values that are a yes. Without `yes`, none of its values is a no. */
  answers: z
    .array(z.strictObject({ name: id, yes: z.array(id).min(1).max(200).optional() }))
    .max(200)
    .default([]),
  deadline: deadline.optional(),
});

export type StepSettings = z.output<typeof stepSettingsSchema>;

export const defaultStepSettings: StepSettings = stepSettingsSchema.parse({});

export function offers({ settings, countersign }: UserTask, action: StepAction): boolean {
  return settings.actions[action] ?? isOfferedByDefault(action, countersign?.policy);
}

/** What a deadline has where it says only when it is due. */
export const deadlineDefaults = deadline.omit({ due: true }).parse({});
