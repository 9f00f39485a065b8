import type { AnswerValue } from "../engine/model/answer-choices.ts";
import type { Translator } from "./translator.ts";

/** One of a step's possible answers, and where it leads, for its settings and for the comparison of versions. */
export function answerText(t: Translator, { value, label, isOther, leadsTo }: AnswerValue, isYesOrNo = false): string {
  const plain = isYesOrNo ? t(value === "true" ? "common.yes" : "common.no") : value;
  const answer = isOther ? t("step.answers.other") : t("step.answers.quoted", { answer: label ?? plain });
  return leadsTo ? t("step.answers.leadsTo", { answer, way: leadsTo }) : answer;
}
