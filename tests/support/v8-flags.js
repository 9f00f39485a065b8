// Tests run on few cores and with memory to spare, so V8 collects seldom and on one thread.
const collecting = ["--min-semi-space-size=64", "--initial-old-space-size=512", "--single-threaded-gc"];

/** For Vitest's workers, which optimize only the hottest code. */
export const workerFlags = [...collecting, "--interrupt-budget=1000000", "--wasm-tiering-budget=10000000"];

// A product or a page lives for seconds, which is too short to repay the optimizing compilers.
export const productFlags = [...collecting, "--no-opt", "--liftoff-only"];
export const chromiumFlags = [`--js-flags=${collecting.join(" ")} --no-opt --no-maglev --no-flush-bytecode`];
