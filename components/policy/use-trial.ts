import { useDebouncedValue } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { tryPolicy } from "@/app/_actions/processes.ts";
import type { TrialInput, TrialView } from "@/server/processes/policy-trial.ts";
import type { Failure } from "../common/use-action.ts";
import type { PolicyDraft } from "./use-policy-draft.ts";

type Votes = TrialInput["votes"];

/** Trial votes are counted on the server, by the same code as real ones, so a plugin's policy can be tried too. */
export function useTrial(rule: PolicyDraft["rule"]) {
  const [size, setSize] = useState(5);
  // As text, so that an equal rule is no change.
  const [question] = useDebouncedValue(JSON.stringify({ ...rule, size }), 200);
  const [cast, setCast] = useState<{ question: string; votes: Votes }>();
  const [result, setResult] = useState<{ view?: TrialView; failure?: Failure }>({});
  // Another rule starts with no votes.
  const votes = cast?.question === question ? cast.votes : undefined;

  useEffect(() => {
    let isCurrent = true;
    tryPolicy({ ...JSON.parse(question), votes: votes ?? [] }).then(
      (answer) => isCurrent && setResult(answer.refused ? { failure: answer.refused } : { view: answer.value }),
      () => isCurrent && setResult({ failure: { code: "no-answer", message: "", details: {} } }),
    );
    return () => {
      isCurrent = false;
    };
  }, [question, votes]);

  return {
    ...result,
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
