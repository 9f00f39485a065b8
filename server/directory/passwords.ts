import { createHmac, randomBytes, scrypt, timingSafeEqual } from "node:crypto";

/** One of the scrypt settings that OWASP lists. Each hash records its own, so these can be raised. */
const cost = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: string, options: typeof cost): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const maxmem = 256 * options.N * options.r;
    scrypt(password.normalize("NFKC"), salt, 32, { ...options, maxmem }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const key = await derive(password, salt, cost);
  return ["scrypt", cost.N, cost.r, cost.p, salt, key.toString("base64url")].join("$");
}

async function verify(password: string, hash: string | null): Promise<boolean> {
  // Without a hash it does the same work, so that timing does not tell who has an account.
  const [, N = cost.N, r = cost.r, p = cost.p, salt = "", key] = hash?.split("$") ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, "base64url"));
}

const memoryKey = randomBytes(32);
/** The latest password that was tried against each hash, unless it was wrong. */
const remembered = new Map<string, { digest: string; matches: Promise<boolean> }>();
const mostRemembered = 10_000;

/**
 * Basic authentication sends the password with every call, so a match is remembered. Any other password drops it, so a
 * burst of guesses cannot be tried against the memory: each goes through `counted`, which wraps the real check.
 */
export async function passwordMatches(
  password: string,
  hash: string | null,
  counted: (check: () => Promise<boolean>) => Promise<boolean>,
): Promise<boolean> {
  const check = () => counted(() => verify(password, hash));
  if (!hash) return check();
  const digest = createHmac("sha256", memoryKey).update(password).digest("base64url");
  const known = remembered.get(hash);
  if (known?.digest === digest) return known.matches;

  if (remembered.size >= mostRemembered) remembered.clear();
  const attempt = { digest, matches: check() };
  remembered.set(hash, attempt);
  let matches = false;
  try {
    matches = await attempt.matches;
    return matches;
  } finally {
    if (!matches && remembered.get(hash) === attempt) remembered.delete(hash);
  }
}
