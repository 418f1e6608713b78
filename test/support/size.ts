/** `npm test` must fit CI's time on two slow cores. `npm run test:full` sets this, and leaves nothing out. */
export const FULL = Boolean(process.env.CAMEL_TEST_FULL);
