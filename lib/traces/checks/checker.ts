import type { Store } from '@/prisma-free-db/database';
import { type EventRow, iterateEvents } from '@/prisma-free-db/events';
import { excerpt } from '../../format';
import type { JsonValue } from '../../json/value';
import { messagesIn } from '../../protocol/messages';
import { type EventDetail, textOf } from '../events';
import { requireTrace } from '../library';
import { capabilities } from './capabilities';
import type { Check, Listeners } from './check';
import { Conversation } from './conversation';
import { framing } from './framing';
import { http } from './http';
import { modern } from './modern';
import { progress } from './progress';
import { type BrokenRule, type CheckReport, RULES, type RuleId, type Violation } from './rules';
import { secrets } from './secrets';
import { shapes } from './shapes';
import { subscriptions } from './subscriptions';
import { tasks } from './tasks';
import { tools } from './tools';

const CHECKS: Check[] = [
  framing,
  shapes,
  capabilities,
  tools,
  progress,
  secrets,
  tasks,
  http,
  modern,
  subscriptions,
];

const LISTED_PER_RULE = 100;
/** Past this many rows, violations are counted and no longer marked. */
const MAX_MARKED = 50_000;
const MARKS_PER_ROW = 10;

/** The SDK's schemas need plain numbers, so this is not the exact parser. */
function parse(text: string): JsonValue | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Holds a trace's server to the protocol, a slice at a time, and keeps up with a trace that is still growing. */
export class Checker {
  readonly #conversation = new Conversation();
  readonly #listeners: Listeners[];
  readonly #broken = new Map<RuleId, BrokenRule>();
  readonly #marks = new Map<number, Violation[]>();
  #event: EventRow | undefined;
  #messages = 0;

  constructor(
    private readonly store: Store,
    private readonly traceId: string,
    private readonly ignored: RuleId[] = [],
  ) {
    this.#listeners = CHECKS.map((check) =>
      check(this.#conversation, (rule, message) => this.#report(rule, message)),
    );
  }

  advance(budgetMs = Infinity): CheckReport {
    const deadline = performance.now() + budgetMs;
    const { eventCount } = requireTrace(this.store, this.traceId);
    for (const event of iterateEvents(this.store, this.traceId, this.#event?.seq)) {
      this.#event = event;
      this.#read(event);
      if (performance.now() > deadline) break;
    }
    const order = Object.keys(RULES);
    const rules = [...this.#broken.values()].sort(
      (one, other) => order.indexOf(one.rule) - order.indexOf(other.rule),
    );
    const counts = { must: 0, should: 0 };
    for (const { level, count } of rules) counts[level] += count;
    const progress = eventCount === 0 ? 1 : Math.min(1, (this.#event?.seq ?? 0) / eventCount);
    return { progress, messages: this.#messages, counts, rules };
  }

  /** What an event breaks. A call also answers for the events that fold under it. */
  violationsAt(seq: number): Violation[] {
    return this.#marks.get(seq) ?? [];
  }

  #read(event: EventRow): void {
    const conversation = this.#conversation;
    const detail: EventDetail | undefined = event.detail === null ? undefined : JSON.parse(event.detail);
    const frame = event.kind === 'message' || event.kind === 'stdout' ? parse(textOf(event)) : undefined;
    const messages = messagesIn(frame);
    this.#messages += messages.length;
    if (event.kind !== 'message') conversation.onOtherEvent(event, detail);

    if (event.direction === 'to-server') {
      for (const message of messages) {
        const sent = conversation.onClientMessage(message, event);
        this.#tell((listener) => listener.onClientMessage?.(sent));
      }
      return;
    }
    this.#tell((listener) => listener.onEvent?.(event, detail, frame));
    for (const message of messages) {
      const received = conversation.onServerMessage(message, event, detail);
      this.#tell((listener) => listener.onServerMessage?.(received));
      conversation.afterServerMessage(received);
    }
  }

  #tell(notify: (listener: Listeners) => void): void {
    for (const listener of this.#listeners)
      try {
        notify(listener);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        this.#report('too-deep', 'Some rules could not be applied to it.');
      }
  }

  #report(rule: RuleId, message: string): void {
    if (this.ignored.includes(rule)) return;
    const { seq = 0, callSeq = null } = this.#event ?? {};
    const violation = { rule, seq, callSeq, message: excerpt(message, 400) };
    const broken = this.#broken.get(rule) ?? { rule, level: RULES[rule].level, count: 0, violations: [] };
    this.#broken.set(rule, broken);
    const isListed = broken.count++ < LISTED_PER_RULE;
    if (isListed) broken.violations.push(violation);
    if (!isListed && this.#marks.size >= MAX_MARKED) return;
    for (const row of new Set([seq, callSeq ?? seq])) {
      const marks = this.violationsAt(row);
      if (marks.length < MARKS_PER_ROW || marks.every((mark) => mark.rule !== rule))
        this.#marks.set(row, [...marks, violation]);
    }
  }
}
