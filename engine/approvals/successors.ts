import type { Run } from "../runtime/run.ts";

// A request keeps the version that it began with, so a handover cannot rewrite its later steps. It notes in the request
// who is to be asked there instead.

/** A user task or a copy card, in one version. */
export interface StepPlace {
  definitionId: string;
  step: string;
}

const isAt = (place: StepPlace) => (each: StepPlace) =>
  each.definitionId === place.definitionId && each.step === place.step;

/** The person themselves, unless they have handed this step over. */
export function successorAt(run: Run, place: StepPlace, person: string): string {
  return run.instance.state.successors?.filter(isAt(place)).find(({ from }) => from === person)?.to ?? person;
}

/** `to` also gets what `from` has had from others. */
export function nameSuccessor(run: Run, { definitionId, step }: StepPlace, from: string, to: string): void {
  const { state } = run.instance;
  const isHere = isAt({ definitionId, step });
  const others = (state.successors ?? [])
    .filter((each) => !isHere(each) || each.from !== from)
    .map((each) => (isHere(each) && each.to === from ? { ...each, to } : each));
  state.successors = [...others, { definitionId, step, from, to }];
}
