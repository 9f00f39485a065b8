// Tests' processes live for seconds, which is too short to repay V8's optimizing compilers.

export const nodeFlags = ["--no-opt", "--liftoff-only", "--min-semi-space-size=32"];

export const chromiumFlags = ["--js-flags=--no-opt --no-maglev --no-flush-bytecode --min-semi-space-size=32"];
