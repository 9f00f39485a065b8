import { useDebouncedValue } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { useEngineText } from "@/components/common/use-engine-text.ts";
import { type StepSettings, stepSettingsSchema } from "@/engine/model/step-settings.ts";
import type { SettingProblem } from "@/engine/policies/rule.ts";
import type { InputOf } from "@/server/boot/services.ts";
import type { TrialInput, TrialView } from "@/server/processes/policy-trial.ts";
import type { Failure } from "../common/use-action.ts";

type TrialAction = "tryPolicy" | "tryDraftPolicy";
type Votes = TrialInput["votes"];

/** Trial votes are counted on the server, by the same code as real ones, so a plugin's policy can be tried too. */
export function useTrial<Name extends TrialAction>(action: Name, rule: Omit<InputOf<Name>, "size" | "votes">) {
  const [size, setSize] = useState(5);
  // As text, so that an equal rule is no change.
  const [question] = useDebouncedValue(JSON.stringify({ ...rule, size }), 200);
  const [cast, setCast] = useState<{ question: string; votes: Votes }>();
  const [result, setResult] = useState<{ view?: TrialView; failure?: Failure }>({});
  // Another rule starts with no votes.
  const votes = cast?.question === question ? cast.votes : undefined;

  useEffect(() => {
    let isCurrent = true;
    perform<TrialAction>(action, { ...JSON.parse(question), votes: votes ?? [] }).then(
      (answer) => isCurrent && setResult(answer.refused ? { failure: answer.refused } : { view: answer.value }),
      () => isCurrent && setResult({ failure: { code: "no-answer", message: "", details: {} } }),
    );
    return () => {
      isCurrent = false;
    };
  }, [action, question, votes]);

  const engineText = useEngineText();
  const worded = (problem: SettingProblem) => ({ ...problem, message: engineText(problem.message).text });
  return {
    ...result,
    problems:
      result.failure?.code === "invalid-policy"
        ? (result.failure.details.problems as SettingProblem[]).map(worded)
        : [],
    size,
    setSize,
    hasVotes: Boolean(votes?.length),
    reset: () => setCast(undefined),
    /** The same vote again takes it back. */
    vote(position: number, vote: Votes[number]["vote"]) {
      const others = votes?.filter((each) => each.position !== position) ?? [];
      const isRepeat = votes?.some((each) => each.position === position && each.vote === vote);
      setCast({ question, votes: isRepeat ? others : [...others, { position, vote }] });
    },
  };
}

export type Trial = ReturnType<typeof useTrial>;

/** What a step's settings add to a trial. A row that is still being filled in counts for nothing, and spoils no other part. */
export function trialCountingOf({ weights, veto, hearEveryone }: StepSettings) {
  const { shape } = stepSettingsSchema;
  return {
    weights: weights.filter((each) => shape.weights.safeParse([each]).success),
    veto: shape.veto.safeParse(veto).data ?? [],
    hearEveryone,
  };
}
