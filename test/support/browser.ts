import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** `MCP_LOUPE_BROWSER`, then a Chromium on PATH, then Playwright's own. */
export function findBrowser() {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.MCP_LOUPE_BROWSER ?? [...onPath, MAC_CHROME, chromium.executablePath()].find(existsSync);
}

export function launchOptions() {
  return { executablePath: findBrowser(), args: ['--disable-gpu', '--disable-quic'] };
}
