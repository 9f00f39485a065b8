import { createHash, randomBytes } from "node:crypto";

export const newSecret = () => randomBytes(32).toString("hex");

/** 256 random bits cannot be guessed, so they need no slow hash. */
export const hashOf = (secret: string) => createHash("sha256").update(secret).digest("hex");
