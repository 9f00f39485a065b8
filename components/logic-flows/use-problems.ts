import { useTranslations } from "next-intl";
import type { z } from "zod";
import { useEngineText } from "@/components/common/use-engine-text.ts";
import { parse } from "@/engine/expressions/parser.ts";
import { ExpressionError } from "@/engine/expressions/syntax.ts";

/** Where `${…}` is an expression. In a script it is JavaScript's own. */
const templates = /(^|\.)(value|skip|statement|url|body|to|cc|bcc|subject|text|html)$/;
const rules = ["filters", "values", "body", "method", "text"] as const;

/** What is wrong at each path of some settings. A blank is a fault only with `showsMissing`. */
export function useProblems(schema: z.ZodType, settings: object, showsMissing = false) {
  const t = useTranslations("flows.problems");
  const engineText = useEngineText();
  const issues = schema.safeParse(settings).error?.issues ?? [];
  return (path: string): string | undefined => {
    const value = path.split(".").reduce<unknown>((holder, key) => Object(holder)[key], settings);
    const issue = issues.find((each) => each.path.join(".") === path);
    const rule = issue?.code === "custom" && rules.find((each) => each === path);
    if (rule) return showsMissing || rule !== "text" ? t(rule) : undefined;
    if (issue && !String(value ?? "").trim()) return showsMissing ? t("missing") : undefined;
    if (issue) return t(issue.code === "too_big" ? "tooBig" : "invalid");
    if (typeof value !== "string" || !templates.test(path)) return undefined;
    if (path === "skip" && !/^\s*[$#]\{.*\}\s*$/s.test(value)) return t("condition", { braces: "${…}" });
    try {
      parse(value);
      return undefined;
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      return t("expression", { reason: engineText(error.message).text });
    }
  };
}
