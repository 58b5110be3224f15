import * as fc from 'fast-check';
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

test('however a list is reordered and renumbered, the same record is meant', async () => {
  const titles = ['a', 'b', 'c', 'd'];
  const listing = (order: string[]) => text(order.map((title, index) => ({ id: index + 1, title })));
  await fc.assert(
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

test.each([
  ['a tool with no verb', 'inbox', (id: string, title: string) => text([{ id, title }])],
  ['a verb that may be an adjective', 'open_notes', (id: string, title: string) => text([{ id, title }])],
  ['a block for each record', 'list_notes', (id: string, title: string) => text({ id, title })],
  ['a block for each record', 'get_notes', (id: string, title: string) => text({ id, title })],
  ['a map by id', 'list_notes', (id: string, title: string) => text({ [id]: { title } })],
  ['addresses', 'search', (id: string, title: string) => text([{ url: `https://x.test/n/${id}`, title }])],
])("a list's only record is the same one, or no link: %s (%s)", (_name, tool, listing) => {
  const recorded = [make(listing(OLD, 'taxes'), tool), use({ id: OLD })];
  expect(lastArguments(recorded, [listing(NEW, 'taxes')])).toEqual({ id: NEW });
  expect(lastArguments(recorded, [listing(NEW, 'holiday')])).toBe('skipped');
});

test.each([
  (id: string) => id,
  (id: string) => `Found 1 note:\n1. ${id}`,
  (id: string) => `- Note id: ${id}\n  Title: about ${id === OLD ? 'taxes' : 'holidays'}`,
])('a line that says nothing of its record is no link: %#', (listing) => {
  const recorded = [make(text(listing(OLD)), 'list_notes'), use({ id: OLD })];
  expect(lastArguments(recorded, [text(listing(NEW))])).toBe('skipped');
  expect(lastArguments(recorded, [text(listing(OLD))])).toEqual({ id: OLD });
});

test("a listing's own cursor is a handle", () => {
  const page = (nextCursor: string) => text({ notes: [], nextCursor });
  expect(lastArguments([make(page(OLD), 'list_notes'), use({ after: OLD })], [page(NEW)])).toEqual({
    after: NEW,
  });
});

test.each([
  ['a URI', (id: unknown) => text({ uri: `depot://notes/${id}` })],
  ['an address in prose', (id: unknown) => text(`Saved at https://x.test/notes/${id}.`)],
  ['a pair', (id: unknown) => text(`Saved, id=${id}`)],
])('a handle is taken from inside %s', (_name, result) => {
  expect(lastArguments([make(result(OLD)), use({ id: OLD })], [result(NEW)])).toEqual({ id: NEW });
  expect(lastArguments([make(result(41)), use({ note_number: 41 })], [result(42)])).toEqual({
    note_number: 42,
  });
});

test('an address is no source for a number of something else, or for a path beside it', () => {
  const page = (number: number) => text({ url: `https://x.test/pages/${number}` });
  expect(lastArguments([make(page(1)), use({ note_id: 1 })], [page(2)])).toEqual({ note_id: 1 });
  const beside = { path: `/tmp/${OLD}/b.txt` };
  expect(lastArguments([make(text(`/tmp/${OLD}`), 'whereami'), use(beside)], [])).toEqual(beside);
});

test.each([
  { sql: `DELETE FROM notes WHERE id = '${OLD}'` },
  { filter: `{"id": "${OLD}"}` },
  { path: `/My Notes/${OLD}.md` },
  { pinned: { [OLD]: true } },
])('a stale id is not sent in %j', (args) => {
  expect(lastArguments([make({ id: OLD }), use(args)], [{ id: NEW }])).toBe('skipped');
  expect(lastArguments([make({ id: OLD }), use(args)], [{ id: OLD }])).toEqual(args);
});

test('a counter on a line of its own is sent only while its record is the same', () => {
  const listing = (...titles: string[]) =>
    text(titles.map((title, index) => `ID: ${index + 1}\nTitle: ${title}`).join('\n\n'));
  const recorded = [make(listing('taxes', 'holiday'), 'list_notes'), use({ id: 1 })];
  expect(lastArguments(recorded, [listing('taxes', 'holiday', 'garden')])).toEqual({ id: 1 });
  expect(lastArguments(recorded, [listing('holiday', 'taxes')])).toBe('skipped');
});

test('lines are told apart in any script', () => {
  const listing = (taxes: string, holiday: string) => text(`${taxes} 税金\n${holiday} 假期`);
  const recorded = [make(listing(OLD, OTHER), 'list_notes'), use({ id: OLD })];
  expect(lastArguments(recorded, [listing(NEW, FOURTH)])).toEqual({ id: NEW });
  expect(
    lastArguments([make(text(`${OLD} 税金`), 'list_notes'), use({ id: OLD })], [text(`${NEW} 假期`)]),
  ).toBe('skipped');
});

test('the call that made an id is its source, though a later list holds twins', () => {
  const made = (id: string) => text({ url: `https://x.test/notes/${id}` });
  const listed = (...ids: string[]) => text(ids.map((id) => ({ id, title: 'a' })));
  const recorded = [make(made(OLD)), make(listed(OLD), 'list_notes'), use({ id: OLD })];
  expect(lastArguments(recorded, [made(NEW), listed(OLD, NEW)])).toEqual({ id: NEW });
});
