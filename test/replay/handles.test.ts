import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonValue } from '@/lib/json/value';
import { LiveHandles, soughtHandles } from '@/lib/replay/handles/live-handles';
import type { Mapping } from '@/lib/replay/mappings';
import { planRerun } from '@/lib/replay/plan';
import { type MadeUpCall, text, traceOf } from './made-up-traces';

const [OLD, NEW, OTHER, FOURTH] = ['n_7f3a9c1e', 'n_b04d2e6a', 'n_5c8e1f0b', 'n_e92a6d47'];

/** What the last call would be sent with, after the earlier ones got these live results. */
function lastArguments(recorded: MadeUpCall[], liveResults: unknown[], mappings?: Mapping[]) {
  const { steps } = planRerun(traceOf(recorded), mappings);
  const handles = new LiveHandles(soughtHandles(steps));
  for (const [index, result] of liveResults.entries()) handles.learn(index + 1, result as JsonValue);
  const last = steps.at(-1)!;
  const substitution = handles.substitute(last.sent, last.links);
  return 'obstacle' in substitution ? 'skipped' : substitution.sent.arguments;
}

const make = (result: unknown, tool = 'create_note'): MadeUpCall => [tool, {}, result];
const use = (args: object, tool = 'delete_note'): MadeUpCall => [tool, args, {}];

test.each([
  ['a field', (id: string) => ({ structuredContent: { note: { id } } })],
  ['JSON in text', (id: string) => text({ id })],
  ['prose', (id: string) => text(`Created note ${id}.`)],
  ['a bare text', (id: string) => text(id)],
  ['the one item that a call made', (id: string) => text({ ids: [id] })],
])('a handle is taken from %s', (_name, result) => {
  expect(lastArguments([make(result(OLD)), use({ ids: [OLD] })], [result(NEW)])).toEqual({ ids: [NEW] });
});

test('a counter keeps its type, and an equal number that is no id is left alone', () => {
  expect(lastArguments([make({ id: 7 }), use({ noteId: '7', id: 7, limit: 7 })], [{ id: 8 }])).toEqual({
    noteId: '8',
    id: 8,
    limit: 7,
  });
  expect(
    lastArguments([make(text('Created note #7')), use({ note_id: 7 })], [text('Created note #8')]),
  ).toEqual({ note_id: 8 });
});

test('equal counters of different things are told apart, or the step is skipped', () => {
  const both = [make({ id: 1 }, 'create_user'), make({ id: 1 }, 'create_order')];
  const live = [{ id: 5 }, { id: 9 }];
  expect(lastArguments([...both, use({ user_id: 1, order_id: 1 }, 'assign')], live)).toEqual({
    user_id: 5,
    order_id: 9,
  });
  expect(lastArguments([...both, use({ id: 1 }, 'delete')], live)).toBe('skipped');
  expect(lastArguments([both[1], use({ user_id: 1 }, 'delete_user')], [{ id: 9 }])).toBe('skipped');
  expect(lastArguments([both[1], use({ user_id: 1 }, 'delete_user')], [{ id: 1 }])).toEqual({ user_id: 1 });
});

test('however a list is reordered and renumbered, the same record is meant', () => {
  const titles = ['a', 'b', 'c', 'd'];
  const listing = (order: string[]) => text(order.map((title, index) => ({ id: index + 1, title })));
  fc.assert(
    fc.property(fc.shuffledSubarray(titles), (order) => {
      const sent = lastArguments([make(listing(titles), 'list_notes'), use({ id: 2 })], [listing(order)]);
      expect(sent).toEqual(order.includes('b') ? { id: order.indexOf('b') + 1 } : 'skipped');
    }),
  );
});

test.each([
  ['bare ids', { ids: [OLD, OTHER] }, { ids: [NEW, FOURTH] }],
  ['one bare id', { ids: [OLD] }, { ids: [NEW] }],
  ['one other record', text([{ id: OLD, title: 'a' }]), text([{ id: NEW, title: 'b' }])],
  [
    'twins',
    text([{ id: OLD, title: 'a' }]),
    text([
      { id: NEW, title: 'a' },
      { id: OTHER, title: 'a' },
    ]),
  ],
  ['numbered lines', text(`1. ${OLD}\n2. ${OTHER}`), text(`1. ${NEW}\n2. ${FOURTH}`)],
])('a position is never a link: %s', (_name, recorded, live) => {
  expect(lastArguments([make(recorded, 'list_notes'), use({ id: OLD })], [live])).toBe('skipped');
});

test('lines of prose are told apart by what else they say', () => {
  const recorded = [make(text(`${OLD}: taxes\n${OTHER}: holiday`), 'list_notes'), use({ id: OLD })];
  expect(lastArguments(recorded, [text(`${FOURTH}: holiday\n${NEW}: taxes`)])).toEqual({ id: NEW });
});

test('only whole values are replaced, and a stale id is not sent inside a path', () => {
  const mention = { id: OLD, note: `see ${OLD}` };
  expect(lastArguments([make({ id: OLD }), use(mention)], [{ id: NEW }])).toEqual({ ...mention, id: NEW });
  expect(lastArguments([make({ id: OLD }), use({ path: `/notes/${OLD}.md` })], [{ id: NEW }])).toBe(
    'skipped',
  );
  expect(lastArguments([make({ id: OLD }), use({ path: `/notes/${OLD}.md` })], [])).toBe('skipped');
  expect(lastArguments([make({ id: OLD }), use({ path: `/notes/${OLD}.md` })], [{ id: OLD }])).toEqual({
    path: `/notes/${OLD}.md`,
  });
});

test('a handle with no live value skips its step, unless the user maps it', () => {
  const recorded = [make({ id: OLD }), use({ id: OLD })];
  expect(lastArguments(recorded, [])).toBe('skipped');
  expect(lastArguments(recorded, [], [{ from: OLD, to: OTHER }])).toEqual({ id: OTHER });
});

test("the client's own values and ordinary words are not handles", () => {
  const own: MadeUpCall[] = [['put', { id: OLD }, { id: OLD }], use({ id: OLD })];
  expect(lastArguments(own, [{ id: NEW }])).toEqual({ id: OLD });
  expect(lastArguments([make({ status: 'open' }), use({ status: 'open' })], [{ status: 'shut' }])).toEqual({
    status: 'open',
  });
});
