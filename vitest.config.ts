import { defineConfig } from 'vitest/config';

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
          exclude: ['test/corpus/**', 'test/package/**'],
        },
      },
      { extends: true, test: { ...shared, name: 'corpus', include: ['test/corpus/**/*.test.ts'] } },
      { extends: true, test: { ...shared, name: 'package', include: ['test/package/**/*.test.ts'] } },
    ],
  },
});
