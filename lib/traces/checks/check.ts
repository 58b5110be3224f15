import type { EventRow } from '@/prisma-free-db/events';
import { asString, type JsonValue } from '../../json/value';
import type { EventDetail } from '../events';
import type { ClientMessage, Conversation, ServerMessage } from './conversation';
import type { RuleId } from './rules';

/** Marks the event that is being read. */
export type Report = (rule: RuleId, message: string) => void;

export interface Listeners {
  /** Every event from the server's side. `frame` is its parsed text, if it is a message. */
  onEvent?(event: EventRow, detail: EventDetail | undefined, frame: JsonValue | undefined): void;
  onClientMessage?(message: ClientMessage): void;
  onServerMessage?(message: ServerMessage): void;
}

/** A group of rules. It is made anew for each trace, and keeps its own memory. */
export type Check = (conversation: Conversation, report: Report) => Listeners;

/** Two streams, or a cancellation and its answer, may cross within this time. */
export const RACE_MS = 2000;

/** A server's value in a finding. */
export function shown(value: JsonValue | undefined): string {
  return value === undefined ? 'missing' : JSON.stringify(value).slice(0, 80);
}

/** A field that should be a string, whatever the server put there. */
export function textIn(value: JsonValue | undefined): string {
  return asString(value) ?? shown(value);
}
