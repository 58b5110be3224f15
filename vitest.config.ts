import { defineConfig } from 'vitest/config';

const SLOW_SUITES = ['corpus', 'package', 'conformance', 'stress'];

const shared = {
  globalSetup: 'test/support/build-cli.ts',
  setupFiles: 'test/support/isolate.ts',
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000 } },
};

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: SLOW_SUITES.map((name) => `test/${name}/**`),
        },
      },
      // These need ../shared, other programs or minutes, so `npm test` leaves them to `.ci/run`.
      ...SLOW_SUITES.map((name) => ({
        extends: true as const,
        test: {
          ...shared,
          name,
          testTimeout: 900_000,
          hookTimeout: 900_000,
          fileParallelism: false,
          include: [`test/${name}/**/*.test.ts`],
        },
      })),
    ],
  },
});
