import { expect, type Page } from '@playwright/test';
import type { Dashboard } from '../../support/dashboard';

/** The Scripts screen as a user drives it. */
export function scriptsOn(page: Page) {
  const result = page.getByRole('region', { name: 'Result' });
  const input = page.getByRole('textbox', { name: 'Script source' });
  return {
    result,
    input,
    code: page.locator('.view-lines'),
    status: result.getByRole('status').first(),
    calls: result.getByRole('option'),
    errors: page.getByRole('list', { name: 'Errors' }),
    consent: page.getByRole('dialog', { name: 'Allow this call?' }),
    allow: (tool: string) => page.getByRole('checkbox', { name: `Allow ${tool}` }).check(),
    async write(source: string) {
      await input.focus();
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.insertText(source);
    },
    /** What a model would see, as a share of what direct calls cost. */
    async seenShare() {
      const figure = async (name: string) =>
        Number(
          (await result.getByRole('group', { name }).innerText()).match(/\d[\d,]*/)![0].replaceAll(',', ''),
        );
      return (await figure('A model would see')) / (await figure('Direct calls'));
    },
  };
}

/** Calls a tool as an agent would, and gives its text. */
export async function callDirectly(dashboard: Dashboard, serverId: string, name: string, args: object) {
  const { started } = await dashboard.api('calls.startTool', { serverId, name, args });
  const stored = () => dashboard.api('calls.get', { traceId: started.traceId, seq: started.seq });
  await expect.poll(async () => (await stored()).call.status).toBe('ok');
  return (await stored()).answer.result.content[0].text as string;
}
