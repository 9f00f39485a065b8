import { answerText } from "../../../common/answer-text.ts";
import { offers } from "../../../engine/host.ts";
import { answerChoicesAt } from "../../../engine/model/answer-choices.ts";
import type { UserTask } from "../../../engine/model/graph.ts";
import { defaultStepSettings, type StepSettings, stepActions } from "../../../engine/model/step-settings.ts";
import { type Fact, fact } from "./subject.ts";
import type { Wording } from "./wording.ts";

/** Whom a step asks, how it counts, and each of its settings that is not the default. */
export function stepFacts(words: Wording, step: UserTask): Fact[] {
  const { t, list, people, yesNo } = words;
  const { countersign, settings, assignee, candidateUsers, candidateGroups, multiInstance } = step;
  const setting = <Name extends keyof StepSettings>(name: Name, label: string, text: Fact["text"]) => {
    const isDefault = JSON.stringify(settings[name]) === JSON.stringify(defaultStepSettings[name]);
    return { ...fact(label, settings[name], text), isDefault };
  };
  const each = async <Item>(items: Item[], say: (item: Item) => Promise<string>) =>
    list(await Promise.all(items.map(say)));
  const { whenNobody, veto, guards } = settings;
  const named = [assignee ?? [], candidateUsers, candidateGroups].flat();
  const rule = countersign?.rule;
  return [
    fact(
      t("compare.asks"),
      [countersign?.approvers, assignee, candidateUsers, candidateGroups],
      async () => (await words.asked(step)) || list(named.map(({ source }) => source)),
    ),
    fact(t("policy.rule"), rule ?? countersign?.policy, async () => (rule ? words.rule(rule) : countersign?.policy)),
    fact(
      t("policy.order.label"),
      multiInstance?.sequential,
      () => multiInstance && t(`policy.order.${multiInstance.sequential}`),
    ),
    fact(
      t("policy.onRejection.label"),
      countersign?.rejectionEndsRequest,
      () => countersign && t(`policy.onRejection.${countersign.rejectionEndsRequest ?? false}`),
    ),
    ...stepActions.map((action) => ({
      ...fact(t("compare.offers", { action: t(`step.actions.names.${action}`) }), offers(step, action), () =>
        yesNo(offers(step, action)),
      ),
      isDefault: settings.actions[action] === undefined,
    })),
    setting("weights", t("step.counting.weights"), () =>
      each(settings.weights, async ({ person, weight }) => `${await people([person])} × ${weight}`),
    ),
    setting("veto", t("step.counting.veto.label"), () =>
      veto === "anyone" ? t("step.counting.veto.anyone") : people(veto),
    ),
    setting("hearEveryone", t("step.counting.hearEveryone"), () => yesNo(settings.hearEveryone)),
    setting("deputies", t("compare.deputies"), () =>
      each(settings.deputies, async ({ person, deputy }) =>
        t("compare.deputy", { deputy: await people([deputy]), person: await people([person]) }),
      ),
    ),
    setting("whenNobody", t("step.whenNobody.label"), async () =>
      whenNobody.kind === "ask"
        ? t("compare.ask", { person: await people([whenNobody.person]) })
        : t(`step.whenNobody.${whenNobody.kind}`),
    ),
    setting("whenRequester", t("step.whenRequester.label"), () => t(`step.whenRequester.${settings.whenRequester}`)),
    setting("whenRepeated", t("step.whenRepeated.label"), () => t(`step.whenRepeated.${settings.whenRepeated}`)),
    setting("guards", t("step.guards.label"), () => (guards ? list(guards.map(words.label)) : t("step.guards.all"))),
    setting("keepsVotes", t("step.guards.keep"), () => yesNo(settings.keepsVotes)),
    ...(["editable", "hidden"] as const).map((access) => {
      const names = settings.fields.filter((field) => field.access === access).map(({ name }) => name);
      return fact(t(`compare.${access}Fields`), names.toSorted(), () => list(names.map(words.label)));
    }),
    setting("answers", t("step.answers.title"), () => answersText(words, step)),
    setting("deadline", t("step.deadline.title"), () => deadlineText(words, settings.deadline)),
  ];
}

function answersText({ t, list, label, model }: Wording, step: UserTask): string {
  const choices = answerChoicesAt(model, step);
  const texts = step.settings.answers.map(({ name, yes }) => {
    const choice = choices.find((each) => each.name === name);
    const textOf = (value: string) =>
      answerText(t, choice?.values.find((each) => each.value === value) ?? { value }, choice?.isYesOrNo);
    const said = yes ? list(yes.map(textOf)) : t("step.answers.noneIsNo");
    return t("step.answers.fact", { field: choice?.label ?? label(name), said });
  });
  return texts.join(" · ");
}

async function deadlineText({ t, list, people }: Wording, deadline: StepSettings["deadline"]) {
  if (!deadline) return undefined;
  const { due, reminders, whenDue } = deadline;
  return [
    "hours" in due ? t("compare.hours", due) : t("compare.workingDays", due),
    reminders.length && t("compare.reminders", { hours: list(reminders.map(String)) }),
    whenDue.kind === "reassign"
      ? t("compare.passTo", { person: await people([whenDue.to]) })
      : t(`step.deadline.${whenDue.kind}`),
  ]
    .filter(Boolean)
    .join(" · ");
}
