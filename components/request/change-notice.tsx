import { useDebouncedValue } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";
import type { Answer } from "@/app/_lib/action.ts";
import type { ChangeResult } from "@/server/requests/commands/changes.ts";
import { Notice } from "../common/notice.tsx";
import { useWords } from "../common/use-words.ts";

/** What changed values would do to each request. `ask` is undefined while nothing is changed. */
export function useChangePreview(values: object, ask: (() => Promise<Answer<ChangeResult[]>>) | undefined) {
  const typed = ask && JSON.stringify(values);
  const [question] = useDebouncedValue(typed, 300);
  const [found, setFound] = useState<{ question: string; results: ChangeResult[] }>();
  async function load(asked: string): Promise<ChangeResult[]> {
    // Confirming reports a form that is not valid, and a server that does not answer.
    const answer = await ask?.().catch(() => undefined);
    const results = answer && !answer.refused ? answer.value : [];
    setFound({ question: asked, results });
    return results;
  }
  const preview = useEffectEvent(load);
  useEffect(() => {
    if (question) void preview(question);
  }, [question]);

  const results = found && found.question === typed ? found.results : undefined;
  return {
    results: results ?? [],
    /** For the moment of confirming: a quick typist must not get past a warning that has not been shown. */
    hasNews: async () => Boolean(typed && !results && (await load(typed)).some(hasEffect)),
  };
}

export const hasEffect = ({ blocked, reroute, restarts }: ChangeResult) =>
  Boolean(blocked || reroute || restarts.length);

export function ChangeNotice({ results }: { results: ChangeResult[] }) {
  const t = useTranslations("edits");
  const { list } = useWords();
  const steps = (names: string[]) => list(names.map((step) => t("step", { step })));
  const [only, another] = results;
  if (!only) return null;
  if (another) {
    const count = (has: (result: ChangeResult) => unknown) => results.filter(has).length;
    const counts = { rerouted: count(({ reroute }) => reroute), blocked: count(({ blocked }) => blocked) };
    return <Notice tone={counts.rerouted + counts.blocked ? "amber" : "blue"}>{t("many", counts)}</Notice>;
  }
  const { blocked, reroute, restarts } = only;
  if (blocked) return <Notice tone="red">{t("blocked", blocked)}</Notice>;
  if (restarts.length) return <Notice tone="amber">{t("restarts", { steps: steps(restarts) })}</Notice>;
  if (!reroute) return <Notice tone="blue">{t("sameRoute")}</Notice>;
  return (
    <Notice tone="amber">
      <b>{t(reroute.isLater ? "goesBackLater" : "goesBack")}</b>{" "}
      {t("ahead", { count: reroute.ahead.length, steps: steps(reroute.ahead) })}
    </Notice>
  );
}
