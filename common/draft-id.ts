// A draft's id tells the key that it is submitted under, so that its address still finds the request once the draft is gone.

export const keyOfDraft = (id: string) => id.split("_")[0] ?? id;

/** For a second draft under one key. */
export const draftIdUnder = (key: string, unique: string) => `${key}_${unique}`;
