import type { Locator, Page } from '@playwright/test';
import * as fc from 'fast-check';
import { stringifyJson } from '../../lib/json/exact';
import { fittingCalls } from '../forms/generated';
import { expect, expectAccessible } from './support/fixtures';
import { test } from './support/scripted';

const string = { type: 'string' };
const object = (properties: object, required: string[] = [], rest = {}) => ({
  type: 'object',
  properties,
  required,
  ...rest,
});
const tool = (name: string, inputSchema: object) => ({ name, inputSchema });

const fieldAt = (page: Page, pointer: string) => page.locator(`[data-pointer="${pointer}"]`);
const input = (scope: Page | Locator, name: string) => scope.getByLabel(name, { exact: true });
const press = (scope: Page | Locator, name: string) =>
  scope.getByRole('button', { name, exact: true }).first().click();
const openView = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();
const preview = (page: Page) => page.getByRole('group', { name: 'Preview' });

async function typeJson(page: Page, text: string) {
  await openView(page, 'JSON');
  await page.getByRole('textbox', { name: 'Arguments' }).press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

test('unset, null and empty are distinct, and each can be sent', async ({ page, workbench, scripted }) => {
  await scripted.open([
    tool('nullable', object({ shelf: { anyOf: [string, { type: 'null' }], default: null } })),
    tool('owned', object({ owner: { type: ['string', 'null'], default: null } })),
    tool('flag', object({ dryRun: { type: 'boolean' } })),
    tool(
      'crate',
      object({ crate: string, labels: { type: 'array', items: string }, extra: object({ note: string }) }, [
        'crate',
      ]),
    ),
    tool('prefixed', object({ prefix: string }, ['prefix'])),
  ]);

  await test.step('text typed into a nullable field is sent', async () => {
    await input(page, 'shelf').fill('attic');
    await scripted.expectToSend('{"shelf":"attic"}');
  });
  await test.step('a default is not sent, and a chosen null is', async () => {
    await workbench.choose('owned');
    await scripted.expectToSend('{}');
    await press(page, 'null');
    await scripted.expectToSend('{"owner":null}');
  });
  await test.step('a flag is unset, false or true', async () => {
    await workbench.choose('flag');
    await scripted.expectToSend('{}');
    for (const label of ['false', 'true']) {
      await input(page, 'dryRun').selectOption({ label });
      await scripted.expectToSend(`{"dryRun":${label}}`);
    }
  });
  await test.step('an empty list or object goes out only when asked for', async () => {
    await workbench.choose('crate');
    await input(page, 'crate').fill('c7');
    await input(page, 'note').fill('taken back');
    await input(page, 'note').clear();
    await scripted.expectToSend('{"crate":"c7"}');
    await press(fieldAt(page, '/labels'), 'empty');
    await press(fieldAt(page, '/extra'), 'empty');
    await scripted.expectToSend('{"crate":"c7","labels":[],"extra":{}}');
  });
  await test.step('a required string is missing until the empty string is chosen', async () => {
    await workbench.choose('prefixed');
    const before = scripted.received();
    await workbench.run();
    await expect(input(page, 'prefix')).toHaveAccessibleDescription('Is required.');
    await expect(input(page, 'prefix')).toBeFocused();
    expect(scripted.received()).toEqual(before);
    await press(page, 'empty');
    await scripted.expectToSend('{"prefix":""}');
  });
});

test('choices and unions keep their types, and leak nothing', async ({ page, workbench, scripted }) => {
  const shape = (name: string, size: string) =>
    object({ shape: { const: name }, [size]: { type: 'number' } }, ['shape', size]);
  const finish = { anyOf: [{ $ref: '#/$defs/Finish' }, { type: 'null' }] };
  const moves = {
    anyOf: [object({ walk: { type: 'integer' } }, ['walk']), object({ say: string }, ['say'])],
  };
  await scripted.open([
    tool(
      'paint',
      object({ finish, size: { ...string, enum: ['s', 'm'] } }, [], {
        $defs: { Finish: { ...string, enum: ['matte', 'gloss'] } },
      }),
    ),
    tool(
      'shift',
      object({ gears: { type: 'array', items: { anyOf: [{ const: 3 }, { const: 5 }] } } }, ['gears']),
    ),
    tool('cut', { type: 'object', oneOf: [shape('disc', 'radius'), shape('square', 'side')] }),
    tool('act', object({ moves: { type: 'array', items: moves } }, ['moves'])),
  ]);

  await test.step('a nullable enum behind a reference', async () => {
    await expect(input(page, 'finish').getByRole('option')).toHaveText(['not set', 'matte', 'gloss', 'null']);
    await input(page, 'finish').selectOption({ label: 'gloss' });
    await input(page, 'size').selectOption({ label: 'm' });
    await input(page, 'size').selectOption({ label: 'not set' });
    await scripted.expectToSend('{"finish":"gloss"}');
  });
  await test.step('numbers in a multiple choice', async () => {
    await workbench.choose('shift');
    await page.getByRole('checkbox', { name: '5' }).check();
    await scripted.expectToSend('{"gears":[5]}');
  });
  await test.step('a union at the root', async () => {
    await workbench.choose('cut');
    await input(page, 'Variant').selectOption({ label: 'disc' });
    await input(page, 'radius').fill('9');
    await expect(preview(page)).toHaveText('{"shape":"disc","radius":9}');
    await input(page, 'Variant').selectOption({ label: 'square' });
    await input(page, 'side').fill('2');
    await scripted.expectToSend('{"shape":"square","side":2}');
  });
  await test.step('a list of a union of objects', async () => {
    await workbench.choose('act');
    await press(page, 'Add item');
    await input(page, 'walk').fill('3');
    await press(page, 'Add item');
    await input(fieldAt(page, '/moves/1'), 'Variant').selectOption({ label: '{ say }' });
    await input(page, 'say').pressSequentially('hi');
    await scripted.expectToSend('{"moves":[{"walk":3},{"say":"hi"}]}');
    await press(page, 'Move up');
    await scripted.expectToSend('{"moves":[{"say":"hi"},{"walk":3}]}');
  });
});

test('what is typed is what is sent', async ({ page, workbench, scripted }) => {
  await scripted.open([
    tool('find', object({ where: { type: 'object' } }, ['where'])),
    tool('plot', object({ grid: { type: 'array' } }, ['grid'])),
    tool('amplify', object({ gain: { type: 'number' } }, ['gain'])),
    tool('track', object({ serial: { type: 'integer' } }, ['serial'])),
  ]);

  await test.step('broken JSON never sends the value before it', async () => {
    await input(page, 'where').fill('{"aisle":1}');
    await scripted.expectToSend('{"where":{"aisle":1}}');
    await input(page, 'where').fill('{"aisle":2');
    await workbench.run();
    await expect(page.getByText('Not sent')).toBeVisible();
    await expect(input(page, 'where')).toHaveAccessibleDescription(/not valid JSON/);
    await expect(page.getByRole('button', { name: 'Send anyway' })).toHaveCount(0);
    expect(scripted.received()).toHaveLength(1);
  });
  await test.step('half-typed JSON is left as it is', async () => {
    await workbench.choose('plot');
    await input(page, 'grid').pressSequentially('[7]');
    await input(page, 'grid').press('Backspace');
    await expect(input(page, 'grid')).toHaveValue('[7');
    await input(page, 'grid').pressSequentially(',8]');
    await expect(input(page, 'grid')).toHaveValue('[7,8]');
    await scripted.expectToSend('{"grid":[7,8]}');
  });
  await test.step('a trailing zero is kept', async () => {
    await workbench.choose('amplify');
    await input(page, 'gain').pressSequentially('2.0');
    await scripted.expectToSend('{"gain":2.0}');
  });
  await test.step('a big integer keeps its digits, also from the history', async () => {
    await workbench.choose('track');
    await input(page, 'serial').pressSequentially('9223372036854775001');
    await scripted.expectToSend('{"serial":9223372036854775001}');
    await press(page, 'Clear the form');
    await press(page, 'Refill the form');
    await scripted.expectToSend('{"serial":9223372036854775001}');
  });
});

test('maps, tuples, conditions and recursion have real controls', async ({ page, scripted }) => {
  const schema = object({
    env: { type: 'object', additionalProperties: string },
    at: { type: 'array', prefixItems: [{ type: 'number' }, string], items: false },
    by: { enum: ['post', 'mail'] },
    next: { $ref: '#/$defs/Node' },
  });
  const conditional = JSON.parse(
    '{"if":{"properties":{"by":{"const":"post"}},"required":["by"]},"then":{"properties":{"zip":{"type":"string"}}}}',
  );
  const $defs = { Node: object({ id: { type: 'integer' }, next: { $ref: '#/$defs/Node' } }) };
  await scripted.open([tool('ship', { ...schema, ...conditional, $defs })]);

  for (const key of ['b', '1']) {
    await press(page, 'Add entry');
    await page.keyboard.type(key);
    await input(fieldAt(page, `/env/${key}`), 'value').fill(`v${key}`);
  }
  await input(page, 'key').last().fill('b');
  await expect(page.getByText('This key is already in use.')).toBeVisible();
  await input(page, 'key').last().fill('c');
  await input(page, 'at[1]').fill('north');
  await input(page, 'at[0]').fill('1.50');
  await expect(input(page, 'zip')).toHaveCount(0);
  await input(page, 'by').selectOption({ label: 'post' });
  await input(page, 'zip').fill('0150');
  await input(page, 'by').selectOption({ label: 'mail' });
  await expect(preview(page)).toContainText('"by":"mail"}');
  await input(page, 'by').selectOption({ label: 'post' });
  await press(page, 'Show 2 fields');
  await input(fieldAt(page, '/next/next/next'), 'id').first().fill('3');
  await scripted.expectToSend(
    '{"env":{"b":"vb","c":"v1"},"at":[1.50,"north"],"by":"post","zip":"0150","next":{"next":{"next":{"id":3}}}}',
  );
  await expectAccessible(page);
});

test('the form and the JSON view are one value', async ({ page, workbench, scripted }) => {
  await scripted.open([
    tool('count', object({ total: { type: 'integer', maximum: 9 }, colour: { enum: ['teal'] } })),
  ]);
  await typeJson(page, '{"total":"ten","unknown":[2.0]}');
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await openView(page, 'Form');
  await expect(input(page, 'total')).toHaveValue('"ten"');
  await input(page, 'total').fill('10');
  await workbench.run();
  await expect(input(page, 'total')).toHaveAccessibleDescription(/Must be at most 9/);
  await press(page, 'Send anyway');
  await expect.poll(scripted.received).toEqual(['{"total":10,"unknown":[2.0]}']);

  await test.step('broken text survives a switch and a reload', async () => {
    await typeJson(page, '{"total": [7');
    await openView(page, 'Form');
    await page.reload();
    await expect(input(page, 'arguments')).toHaveValue('{"total": [7');
  });
  await test.step('the editor completes from the schema, and Ctrl+Enter runs', async () => {
    await typeJson(page, '{"colour": ');
    await expect(async () => {
      await page.keyboard.press('Escape');
      await page.keyboard.press('Control+Space');
      await expect(page.locator('.suggest-widget')).toContainText('teal', { timeout: 3000 });
    }).toPass();
    await page.keyboard.press('Enter');
    await page.keyboard.type('}');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect.poll(() => scripted.received().slice(1)).toEqual(['{"colour":"teal"}']);
  });
});

test('generated values pass through the form unchanged', async ({ page, workbench, scripted }) => {
  const calls = await fc.sample(fittingCalls, { seed: 20260728, numRuns: 8 });
  await scripted.open(
    calls.map(({ schema }, index) => ({ name: `generated-${index}`, inputSchema: schema })),
  );
  for (const [index, { value }] of calls.entries()) {
    await workbench.choose(`generated-${index}`);
    await typeJson(page, stringifyJson(value));
    await openView(page, 'Form');
    // Each box is typed into and put back, so the value is rebuilt from what the controls hold.
    for (const box of await page
      .locator('[data-pointer] :is(textarea, input[inputmode]):not(:placeholder-shown)')
      .all()) {
      const text = await box.inputValue();
      if (text === '') continue;
      await box.fill(`${text}0`);
      await box.fill(text);
    }
    await expect.poll(() => preview(page).textContent()).toBe(stringifyJson(value));
  }
});

test('drafts, examples, saved calls, copies and links from a trace fill the form', async ({
  page,
  dashboard,
  scripted,
}) => {
  const traceId = await scripted.open([
    tool(
      'order',
      object({ id: { ...string, pattern: '^ORD-\\d{4}$' }, limit: { type: 'integer', default: 5 } }, ['id']),
    ),
  ]);
  await input(page, 'id').fill('ORD-0007');
  await page.reload();
  await input(page, 'id').press('Enter');
  await expect.poll(scripted.received).toEqual(['{"id":"ORD-0007"}']);

  await press(page, 'Saved calls');
  await page.keyboard.type('seventh\n');
  await expect(page.getByRole('button', { name: /^seventh/ })).toBeVisible();
  await expectAccessible(page);
  await press(page, 'Close');

  await press(page, 'Example');
  await expect(input(page, 'id')).toHaveValue(/^ORD-(?!0007)\d{4}$/);
  await press(page, 'Undo');
  await expect(input(page, 'id')).toHaveValue('ORD-0007');
  await press(page, 'Clear the form');
  await press(page, 'Saved calls');
  await page.getByRole('button', { name: /^seventh/ }).click();
  await press(page, 'Copy as…');
  await expect(page.getByRole('group', { name: 'The call' })).toHaveText(
    `mcp-loupe call order --args '{"id":"ORD-0007"}' depot`,
  );
  await press(page, 'Close');

  await press(page, 'Clear the form');
  const [{ seq }] = await dashboard.api('results.runs', { serverName: 'depot', tool: 'order' });
  await page.goto(dashboard.urlOf(`/workbench?server=depot&tool=order&from=${traceId}:${seq}`));
  await expect(input(page, 'id')).toHaveValue('ORD-0007');
});

test('a masked credential in an earlier call is never sent', async ({ page, workbench, scripted }) => {
  await scripted.open([tool('login', object({ word: string }))], { env: { DEPOT_TOKEN: 'dummy-token-1' } });
  await input(page, 'word').fill('dummy-token-1');
  await press(page, 'Copy as…');
  await expect(page.getByRole('group', { name: 'The call' })).toContainText('"${DEPOT_TOKEN}"');
  await press(page, 'Close');
  await workbench.run();
  await press(page, 'Refill the form');
  await expect(input(page, 'word')).toHaveAccessibleDescription(/masked DEPOT_TOKEN/);
  await workbench.run();
  await expect(page.getByText('Not sent')).toBeVisible();
  expect(scripted.received()).toEqual(['{"word":"dummy-token-1"}']);
});

test('a broken schema is explained at its field, and the tool can still be called', async ({
  page,
  scripted,
}) => {
  const deep = Array.from({ length: 70 }).reduce<object>((inner) => ({ allOf: [inner] }), string);
  const properties = {
    gone: { $ref: '#/$defs/Gone' },
    far: { $ref: 'https://example.com/s.json' },
    odd: { type: 'str' },
    deep,
    slow: { ...string, pattern: '^(a+)+$' },
  };
  await scripted.open([tool('broken', object(properties))]);
  const slow = `${'a'.repeat(50)}!`;
  await input(page, 'gone').fill('[1]');
  await input(page, 'slow').fill(slow);
  const messages = {
    gone: /leads nowhere/,
    far: /never fetched/,
    odd: /"type" must be/,
    deep: /limit of 64/,
    slow: /was stopped/,
  };
  for (const [name, message] of Object.entries(messages))
    await expect(input(page, name)).toHaveAccessibleDescription(message);
  await scripted.expectToSend(`{"gone":[1],"slow":"${slow}"}`);
});

test('a form is filled in by keyboard alone', async ({ page, scripted }) => {
  await scripted.open([
    tool(
      'label',
      object({ first: string, second: { type: ['string', 'null'] }, third: { type: 'integer' } }),
    ),
  ]);
  await input(page, 'first').focus();
  for (const key of [
    'a',
    'Shift+Enter',
    'b',
    'Tab',
    'Shift+Tab',
    'ArrowRight',
    'Space',
    'Tab',
    'Tab',
    '3',
    'Enter',
  ])
    await page.keyboard.press(key);
  await expect.poll(scripted.received).toEqual(['{"first":"a\\nb","second":null,"third":3}']);
});
