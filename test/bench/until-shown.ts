import type { Page } from '@playwright/test';

/** From the next key, or else from the navigation, to the frame after `selector` holds `text`. */
export function untilShown(page: Page, selector: string, text: string, fromInput = false) {
  return page.evaluate(`new Promise((resolve) => {
    let start = 0;
    if (${fromInput}) for (const type of ['keydown', 'input']) addEventListener(type, (event) => { start ||= event.timeStamp; }, true);
    const look = () => {
      const isShown = [...document.querySelectorAll(${JSON.stringify(selector)})].some((node) => node.textContent.includes(${JSON.stringify(text)}));
      requestAnimationFrame(isShown ? () => resolve(performance.now() - start) : look);
    };
    look();
  })`) as Promise<number>;
}
