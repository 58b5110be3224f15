import { type Store, sql } from './database';
import { CALL_FAILED } from './inspection';

// A row is a call, which stands for its request and its final answer together, or any other event.

const IS_CALL = 'coalesce(e.seq IN (calls.seq, calls.response_seq), 0)';

const TRAITS = {
  error: `iif(${IS_CALL}, ${CALL_FAILED}, e.role = 'error'
    OR (e.kind = 'note' AND e.detail ->> 'level' = 'error') OR (e.kind = 'exit' AND e.detail ->> 'code' <> 0))`,
  ok: `${IS_CALL} AND calls.status = 'ok'`,
  running: `${IS_CALL} AND calls.status IN ('pending', 'input-required')`,
  cancelled: `${IS_CALL} AND calls.status = 'cancelled'`,
  call: IS_CALL,
  task: 'calls.task_id IS NOT NULL',
  notification: `e.role = 'notification'`,
  log: `e.method = 'notifications/message'`,
  progress: `e.method = 'notifications/progress'`,
  stderr: `e.kind = 'stderr'`,
  stdout: `e.kind = 'stdout'`,
};

export type Trait = keyof typeof TRAITS;
export type Measure = 'duration' | 'size' | 'at';
export type Comparison = '>' | '>=' | '<' | '<=';

export type Condition = { negated: boolean } & (
  | { field: 'text'; text: string }
  | { field: 'method' | 'tool'; patterns: string[] }
  | { field: 'is'; traits: Trait[] }
  | { field: 'from'; sender: 'client' | 'server' }
  | { field: Measure; comparison: Comparison; amount: number }
);

const FOLDED_TRAITS: Trait[] = ['notification', 'log', 'progress'];
const DURATION = `iif(${IS_CALL}, calls.ended_at - calls.started_at, NULL)`;
const SIZE = `iif(${IS_CALL}, coalesce(calls.response_bytes, calls.request_bytes), e.bytes)`;

/** No JSON writer escapes these, and `LIKE` folds their case. */
const NEVER_ESCAPED = /^[\w .,:;!?@#$%^*()[\]{}|~-]*$/;

const HAS_SHORT_ESCAPE = /["\\\p{Cc}]|\//u;

function escapeLike(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&');
}

class QueryBuilder {
  readonly values: Record<string, string | number> = {};

  constructor(private readonly startedAt: number) {}

  #bind(value: string | number): string {
    const name = `v${Object.keys(this.values).length}`;
    this.values[name] = value;
    return `@${name}`;
  }

  #like(column: string, pattern: string): string {
    return `${column} LIKE ${this.#bind(pattern)}${pattern.includes('\\') ? ` ESCAPE '\\'` : ''}`;
  }

  /** `LIKE` settles most rows. JavaScript sees only those that may spell the text another way. */
  holdsText(event: string, text: string): string {
    const payload = `coalesce(${event}.raw,
      iif(${event}.raw_base64 IS NULL, ${event}.detail, decode_base64(${event}.raw_base64)))`;
    const asWritten = this.#like(payload, `%${escapeLike(text)}%`);
    if (NEVER_ESCAPED.test(text)) return asWritten;
    const hasOtherCase = /(?![a-z])\p{Changes_When_Casemapped}/iu.test(text);
    const escape = HAS_SHORT_ESCAPE.test(text) ? '\\' : '\\u';
    const mayDiffer = `${event}.raw GLOB '*${escape}*'${hasOtherCase ? ` OR ${event}.bytes > length(${event}.raw)` : ''}`;
    return `(${asWritten} OR ((${mayDiffer}) AND holds_text(${event}.raw, ${this.#bind(text)})))`;
  }

  #test(condition: Condition): string {
    switch (condition.field) {
      case 'text':
        return `iif(${IS_CALL}, EXISTS (SELECT 1 FROM events part WHERE part.trace_id = @traceId
            AND part.seq IN (calls.seq, calls.response_seq) AND ${this.holdsText('part', condition.text)}),
          ${this.holdsText('e', condition.text)})`;
      case 'method':
      case 'tool': {
        const isMethod = condition.field === 'method';
        const column = isMethod ? `'/' || iif(${IS_CALL}, calls.method, e.method) || '/'` : 'calls.name';
        return condition.patterns
          .map((pattern) => escapeLike(pattern).replaceAll('*', '%'))
          .map((pattern) => this.#like(`(${column})`, isMethod ? `%/${pattern}/%` : pattern))
          .join(' OR ');
      }
      case 'is':
        return condition.traits.map((trait) => `(${TRAITS[trait]})`).join(' OR ');
      case 'from':
        return `iif(${IS_CALL}, calls.direction, iif(e.kind = 'stderr', 'to-client', e.direction))
          = '${condition.sender === 'client' ? 'to-server' : 'to-client'}'`;
      case 'at': {
        // A call is in a stretch of time if any part of it is.
        const edge = condition.comparison.startsWith('>')
          ? 'coalesce(calls.ended_at, 9e99)'
          : 'calls.started_at';
        return `iif(${IS_CALL}, ${edge}, e.at) ${condition.comparison} ${this.#bind(this.startedAt + condition.amount)}`;
      }
      default:
        return `${condition.field === 'size' ? SIZE : DURATION} ${condition.comparison} ${this.#bind(condition.amount)}`;
    }
  }

  test(condition: Condition): string {
    return `(${this.#test(condition)}) IS ${condition.negated ? 'NOT ' : ''}TRUE`;
  }
}

/** An event that folds under a call is a row of its own only when a term asks for such events. */
function rowsInReach(conditions: Condition[]): string {
  const asked = conditions.filter(({ negated }) => !negated);
  const atTop = 'e.call_seq IS NULL OR e.call_seq = e.seq';
  if (asked.some((term) => term.field === 'is' && term.traits.some((trait) => FOLDED_TRAITS.includes(trait))))
    return `${atTop} OR e.role = 'notification'`;
  if (asked.some(({ field }) => field === 'method'))
    return `${atTop} OR (e.method <> calls.method AND e.seq IS NOT calls.response_seq)`;
  return atTop;
}

/** A row's `seq`, and its value in the column that is sorted by. */
export type Hit = [seq: number, key: number];

export interface Scanner {
  /** The rows that match among these events. A call can come twice, and out of order. */
  scan(from: number, to: number): Hit[];
  /** Those of these calls that match. */
  recheck(calls: number[]): Hit[];
}

export interface ScanRequest {
  traceId: string;
  startedAt: number;
  conditions: Condition[];
  sort?: 'duration' | 'size';
  /** The exact test, for text that `LIKE` cannot judge. */
  holdsText: (payload: string, text: string) => boolean;
}

const equipped = new WeakSet<Store>();

export function prepareScanner(store: Store, request: ScanRequest): Scanner {
  const { traceId, conditions, sort, holdsText } = request;
  if (!equipped.has(store)) {
    equipped.add(store);
    store.function('holds_text', (payload, text) => Number(holdsText(String(payload), String(text))));
    store.function('decode_base64', (encoded) => Buffer.from(String(encoded), 'base64').toString());
  }

  const query = new QueryBuilder(request.startedAt);
  const select = `SELECT iif(${IS_CALL}, calls.seq, e.seq),
    ${sort ? `coalesce(${sort === 'size' ? SIZE : DURATION}, -1)` : 0}`;
  const join = 'LEFT JOIN calls ON calls.trace_id = @traceId AND calls.seq = e.call_seq';
  const testAll = (terms: Condition[]): string => terms.map((term) => ` AND ${query.test(term)}`).join('');
  const rowid = sql<number>(store, 'SELECT rowid FROM events WHERE trace_id = ? AND seq = ?').pluck();

  // The table is read in its own order, which is the trace's, and one text is tested before any join.
  const leading = conditions.find((term) => term.field === 'text' && !term.negated);
  const first = leading?.field === 'text' ? query.holdsText('e', leading.text) : rowsInReach(conditions);
  const others = testAll(conditions.filter((term) => term !== leading));
  const all = testAll(conditions);
  const values = (more: object): object => ({ ...query.values, traceId, ...more });
  return {
    scan(from, to) {
      const [low, high] = [rowid.get(traceId, from), rowid.get(traceId, to)];
      // The trace was deleted meanwhile.
      if (low === undefined || high === undefined) return [];
      // Where no other trace was written in between, no row needs to be asked whose it is.
      const isOwn = high - low === to - from ? '' : 'AND e.trace_id = @traceId';
      const text = `${select} FROM events e NOT INDEXED ${join}
        WHERE e.rowid BETWEEN @low AND @high ${isOwn} AND (${first}) ${others}`;
      return sql<Hit>(store, text).raw().all(values({ low, high }));
    },
    recheck(calls) {
      const text = `${select} FROM events e ${join}
        WHERE e.trace_id = @traceId AND e.seq IN (SELECT value FROM json_each(@calls)) ${all}`;
      return sql<Hit>(store, text)
        .raw()
        .all(values({ calls: JSON.stringify(calls) }));
    },
  };
}
