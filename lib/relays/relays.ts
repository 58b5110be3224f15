import { countText } from '../cost/count';
import type { ModelId } from '../cost/models';
import { sumOf } from '../cost/pricing';
import { childPointer } from '../json/pointer';
import { titleOfCall } from '../traces/waterfall/row';
import type { Copy } from './copies';
import { type CallPlace, FIDELITIES, type Relay } from './report';
import type { Step } from './steps';

function placeOf({ trace, call }: Step): CallPlace {
  return { traceId: trace.id, seq: call.seq, server: trace.serverName, name: titleOfCall(call) };
}

function relayOf(copies: Copy[], count: (text: string) => number): Relay {
  const worst = copies.reduce((found, copy) =>
    FIDELITIES.indexOf(copy.fidelity) > FIDELITIES.indexOf(found.fidelity) ? copy : found,
  );
  const pieces = [...new Set(copies.map(({ piece }) => piece))];
  const copiedChars = sumOf(copies, ({ piece, sourceShare }) => piece.text.length * sourceShare);
  return {
    from: placeOf(worst.piece.step),
    to: placeOf(worst.step),
    argument: worst.path.reduce<string>(childPointer, ''),
    fidelity: worst.fidelity,
    differs: worst.difference !== undefined,
    share: Math.min(1, copiedChars / sumOf(pieces, ({ text }) => text.length)),
    difference: worst.difference,
    tokensRead: sumOf(pieces, ({ text }) => count(text)),
    tokensWritten: Math.round(sumOf(copies, ({ text, copyShare }) => count(text) * copyShare)),
  };
}

/** One relay for each pair of calls that touches this trace. */
export function relaysOf(copies: Copy[], traceId: string, model: ModelId): Relay[] {
  const counts = new Map<string, number>();
  const count = (text: string): number => {
    if (!counts.has(text)) counts.set(text, countText(text, model));
    return counts.get(text) ?? 0;
  };
  const pairs = new Map<string, Copy[]>();
  for (const copy of copies) {
    const ends = [copy.piece.step, copy.step];
    if (ends.every(({ trace }) => trace.id !== traceId)) continue;
    const key = ends.map(({ trace, call }) => `${trace.id} ${call.seq}`).join(' ');
    const pair = pairs.get(key) ?? [];
    pair.push(copy);
    pairs.set(key, pair);
  }
  return [...pairs.values()].map((pair) => relayOf(pair, count));
}
