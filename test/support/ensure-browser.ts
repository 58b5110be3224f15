import { spawnSync } from 'node:child_process';
import { findBrowser } from './browser';

const isRootOnDebian = process.getuid?.() === 0 && spawnSync('apt-get', ['--version']).status === 0;

if (!findBrowser()) {
  const install = isRootOnDebian
    ? 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core'
    : 'npx playwright install chromium';
  console.error(`No browser was found. Running: ${install}`);
  spawnSync(install, { shell: true, stdio: 'inherit' });
}

if (!findBrowser()) {
  console.error('The browser tests need Chromium. Install it, or set MCP_LOUPE_BROWSER to its path.');
  process.exit(1);
}
