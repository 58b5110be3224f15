import { type CallRow, getCall } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { getEvent } from '@/prisma-free-db/events';
import { getEventHead } from '@/prisma-free-db/inspection';
import { countFolded } from '@/prisma-free-db/positions';
import { excerpt } from '../../format';
import { isFailure } from '../call-status';
import { textOf } from '../events';
import { holdsText, snippetOf } from '../filter/text-match';
import { describeEvent } from './describe';
import { titleOfCall, type WaterfallRow } from './row';

function titleOf(call: CallRow): string {
  return excerpt(titleOfCall(call), 200);
}

export function readRow(store: Store, traceId: string, seq: number): WaterfallRow | undefined {
  const event = getEventHead(store, traceId, seq);
  if (!event) return undefined;
  const { at, kind, role, direction, bytes, callSeq } = event;
  const row: WaterfallRow = { seq, at, kind, role, direction, bytes, folded: 0, ...describeEvent(event) };
  const call = getCall(store, traceId, callSeq ?? seq);
  if (!call) return row;
  if (call.seq !== seq) return { ...row, parent: { seq: call.seq, title: titleOf(call) } };
  return {
    ...row,
    call,
    title: titleOf(call),
    preview: isFailure(call) && call.summary ? call.summary : row.preview,
    severity: isFailure(call) ? 'error' : undefined,
    folded: countFolded(store, traceId, seq),
  };
}

function withMatch(store: Store, traceId: string, row: WaterfallRow, text: string): WaterfallRow {
  if (holdsText(`${row.title} ${row.preview.slice(0, 60)}`, text)) return row;
  for (const seq of [row.seq, row.call?.responseSeq]) {
    const event = seq ? getEvent(store, traceId, seq) : undefined;
    const snippet = event && snippetOf(textOf(event) || (event.detail ?? ''), text);
    if (snippet) return { ...row, preview: snippet };
  }
  return row;
}

/** With a `soughtText`, each preview shows where that text is. */
export function readRows(store: Store, traceId: string, seqs: number[], soughtText?: string): WaterfallRow[] {
  const rows = seqs.flatMap((seq) => readRow(store, traceId, seq) ?? []);
  return soughtText ? rows.map((row) => withMatch(store, traceId, row, soughtText)) : rows;
}
