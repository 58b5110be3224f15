import { defineConfig } from '@playwright/test';
import { launchOptions } from './test/support/browser';

export default defineConfig({
  testDir: 'test/e2e',
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: { viewport: { width: 1440, height: 900 }, actionTimeout: 20_000, launchOptions: launchOptions() },
});
