import { outcomeNameOf } from "../../engine/model/answers.ts";
import { defaultStepSettings, type StepSettings } from "../../engine/model/step-settings.ts";
import type { Messages } from "../../messages/index.ts";
import { blankApproval, blankBranch, blankDesign, blankHandling } from "./blanks.ts";
import type { Clause } from "./conditions.ts";
import { type Approval, type Card, type Design, type Handling, newId } from "./design.ts";
import type { FormField } from "./form.ts";

type Word = keyof Messages["builder"]["words"];

/** The roles in a company that each template needs somebody for. */
export const templateRoles = {
  purchase: ["committee", "procurement"],
  expense: ["finance"],
  leave: ["peopleTeam"],
  contract: ["legal", "finance", "cfo"],
} as const satisfies Record<string, Word[]>;

export type TemplateName = keyof typeof templateRoles;
export type Role = (typeof templateRoles)[TemplateName][number];
export type Cast = Partial<Record<Role, { kind: "person" | "group"; id: string }[]>> & {
  /** Who is asked for a requester with no manager or department head, as someone at the top always is. */
  fallback?: string;
};

/** `word` gives the texts in the admin's language, the currency among them. */
export function templateOf(name: TemplateName, word: (word: Word) => string, cast: Cast): Design {
  const builders = buildersFor(word, cast);
  return { ...blankDesign(word(name)), description: word(`${name}About`), ...templates[name](builders) };
}

/** Short ways for a template to make its fields and cards. */
function buildersFor(word: (word: Word) => string, cast: Cast) {
  const field = (name: Word, type: FormField["type"], more: Partial<FormField> = {}): FormField => ({
    name,
    label: word(name),
    type,
    required: true,
    ...more,
  });
  const approval = (name: Word, more: Partial<Approval>, settings: Partial<StepSettings> = {}): Approval => ({
    ...blankApproval(word(name)),
    ...more,
    settings: { ...defaultStepSettings, ...settings },
  });
  const orElse: Partial<StepSettings> = cast.fallback ? { whenNobody: { kind: "ask", person: cast.fallback } } : {};
  return {
    word,
    orElse,
    field,
    approval,
    of: (role: Role) => cast[role] ?? [],
    money: (name: Word, more?: Partial<FormField>) =>
      field(name, "money", { currency: word("currency"), min: "0", ...more }),
    choice: (name: Word, ...values: Word[]) =>
      field(name, "choice", { options: values.map((value) => ({ value, label: word(value) })) }),
    total: (of: string, column: string): FormField => ({
      name: "total",
      label: word("total"),
      type: "total",
      of,
      column,
    }),
    manager: (settings?: Partial<StepSettings>) =>
      approval("manager", { approvers: [{ kind: "manager" }] }, { ...orElse, ...settings }),
    handling: (name: Word, role: Role): Handling => ({ ...blankHandling(word(name)), holders: cast[role] ?? [] }),
  };
}

const anyOne = { policy: "count", policySettings: { count: 1 } };

const onlyIf = (clause: Clause, ...cards: Card[]): Card => ({
  kind: "condition",
  id: newId("condition"),
  name: "",
  branches: [blankBranch({ rule: [[clause]], cards }), blankBranch()],
});

const templates: Record<TemplateName, (builders: ReturnType<typeof buildersFor>) => Partial<Design>> = {
  purchase({ word, field, money, total, manager, approval, handling, of }) {
    const order = handling("order", "procurement");
    const ordered = blankBranch({ name: word("ordered") });
    const when = { field: outcomeNameOf(order), is: [ordered.id] };
    const columns = [
      field("item", "text"),
      money("price"),
      field("quantity", "integer", { min: "1", initial: "1" }),
      money("amount", { required: undefined, min: undefined, product: ["price", "quantity"] }),
    ];
    return {
      titleField: "purpose",
      summaryFields: ["total", "supplier", "neededBy"],
      fields: [
        field("purpose", "text"),
        field("items", "lines", { columns }),
        total("items", "amount"),
        field("supplier", "text"),
        field("neededBy", "date", { required: false }),
        field("quotes", "files", { when: { field: "total", atLeast: "5000" } }),
      ],
      cards: [
        manager(),
        onlyIf(
          { field: "total", test: "at-least", value: "20000" },
          approval("committee", { approvers: of("committee"), policy: "percentage", policySettings: { share: "2/3" } }),
        ),
        {
          ...order,
          question: word("outcome"),
          branches: [ordered, blankBranch({ name: word("unavailable"), ends: "completed" })],
          fields: [field("orderNumber", "text", { when })],
        },
      ],
    };
  },

  expense: ({ field, money, choice, total, manager, approval, handling, of }) => ({
    titleField: "purpose",
    summaryFields: ["total", "category"],
    fields: [
      field("purpose", "text"),
      choice("category", "travel", "meals", "supplies"),
      field("guests", "long-text", { when: { field: "category", is: ["meals"] } }),
      field("expenses", "lines", {
        columns: [
          field("paidFor", "text"),
          field("spentOn", "date"),
          money("amount"),
          field("receipt", "files", { required: false }),
        ],
      }),
      total("expenses", "amount"),
    ],
    cards: [
      manager({ deadline: { due: { workingDays: 2 }, reminders: [4], whenDue: { kind: "remind" } } }),
      approval("financeReview", { approvers: of("finance"), ...anyOne }),
      handling("payOut", "finance"),
    ],
  }),

  leave: ({ word, orElse, field, choice, manager, approval, of }) => ({
    titleField: "leaveType",
    summaryFields: ["period"],
    fields: [
      choice("leaveType", "annual", "sick", "personal"),
      field("period", "date-range"),
      field("certificate", "files", { required: false, when: { field: "leaveType", is: ["sick"] } }),
      field("note", "long-text", { required: false }),
    ],
    cards: [
      manager(),
      onlyIf(
        { field: "period.days", test: "above", value: "5" },
        approval(
          "departmentHead",
          { approvers: [{ kind: "department-head" }] },
          { ...orElse, whenRepeated: "approve", whenRequester: "manager" },
        ),
      ),
      { kind: "copy", id: newId("copy"), name: word("copyPeopleTeam"), people: of("peopleTeam") },
    ],
  }),

  contract({ field, money, manager, approval, handling, of }) {
    // A corrected cost centre is Finance's matter, so the others' approvals outlive it.
    const keeps = { guards: ["counterparty", "amount", "endsOn", "document"], keepsVotes: true };
    const reviews = [
      approval("legalReview", { approvers: of("legal"), ...anyOne }, keeps),
      approval("financeReview", { approvers: of("finance"), ...anyOne }),
    ];
    return {
      titleField: "counterparty",
      summaryFields: ["amount", "endsOn"],
      fields: [
        field("counterparty", "text"),
        money("amount"),
        field("endsOn", "date"),
        field("document", "files", { accept: [".pdf"] }),
        field("costCentre", "text"),
      ],
      cards: [
        manager(keeps),
        {
          kind: "parallel",
          id: newId("parallel"),
          name: "",
          branches: reviews.map((card) => blankBranch({ cards: [card] })),
        },
        onlyIf({ field: "amount", test: "at-least", value: "100000" }, approval("cfo", { approvers: of("cfo") })),
        handling("seal", "legal"),
      ],
    };
  },
};
