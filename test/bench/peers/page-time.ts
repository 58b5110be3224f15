import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';

const GIVE_UP_MS = 45_000;

// As text, since the TypeScript runner adds helpers to functions that the page does not have.
const WATCH = `(marker) => new Promise((resolve) => {
  let input, painted, quiet, blocked = 0;
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, (event) => (input ??= event.timeStamp), { capture: true, once: true });
  const tasks = new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (blocked = Math.max(blocked, duration))));
  tasks.observe({ type: 'longtask' });
  const finish = () => {
    changes.disconnect();
    tasks.disconnect();
    resolve({ ms: painted - input, blocked });
  };
  const afterFrame = () => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => {
      painted = performance.now();
      clearTimeout(quiet);
      quiet = setTimeout(finish, 300);
    };
    channel.port2.postMessage(0);
  });
  const changes = new MutationObserver((records) => {
    if (input === undefined) return;
    if (!marker) return afterFrame();
    const nodes = records.flatMap(({ type, target, addedNodes }) => (type === 'characterData' ? [target] : [...addedNodes]));
    if (!nodes.some((node) => node.textContent.includes(marker))) return;
    changes.disconnect();
    afterFrame();
  });
  changes.observe(document.body, { childList: true, characterData: true, subtree: true });
  if (!marker) addEventListener('input', afterFrame, { capture: true, once: true });
})`;

/**
 * From the input event to the frame after `marker` appears, or with no marker, after the page's last change.
 * `blocked` is the longest task over 50 ms. A page that gives no result in 45 s takes for ever.
 */
export async function pageTime(page: Page, act: () => Promise<unknown>, marker = '') {
  await page.evaluate(`void (window.timing = (${WATCH})(${JSON.stringify(marker)}))`);
  const timing = page.evaluate<{ ms: number; blocked: number }>('window.timing');
  const never = { ms: Number.POSITIVE_INFINITY, blocked: Number.POSITIVE_INFINITY };
  timing.catch(() => {});
  return Promise.race([act().then(() => timing), sleep(GIVE_UP_MS, never, { ref: false })]);
}
