import setup from "./global-setup.js";

/** Playwright's workers inherit the environment. */
export default () => setup({ provide: (_, url) => Object.assign(process.env, { TEST_POSTGRES_URL: url }) });
