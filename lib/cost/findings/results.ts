import { formatCount, plural } from '../../format';
import { asString, valueAt } from '../../json/value';
import { countResult, countText } from '../count';
import { checkResultLimits, type ResultOverLimit } from '../hosts/result-limits';
import type { PricedTool } from '../price';
import { resultContent } from '../result-content';
import { type Check, quote, type RecordedResult, type Subject } from './check';
import { groupBy } from './finding';

function textOf({ response }: RecordedResult): string {
  return (
    asString(valueAt(response, 'error', 'message')) ??
    resultContent(valueAt(response, 'result')).texts.join('\n')
  );
}

function isError({ response }: RecordedResult): boolean {
  return valueAt(response, 'error') !== undefined || valueAt(response, 'result', 'isError') === true;
}

/** Reports each tool once, by the first of its results that has the fault. */
function eachResult(
  fault: (result: RecordedResult, tool: PricedTool, subject: Subject) => string | undefined,
): Check {
  return function* (subject) {
    const byTool = groupBy(subject.server.results ?? [], ({ tool }) => tool);
    for (const at of subject.tools) {
      const results = byTool.get(at.cost.name) ?? [];
      const faulty = results
        .map((result) => ({ ...result, message: fault(result, at, subject) }))
        .filter(({ message }) => message);
      if (!faulty[0]) continue;
      const often =
        faulty.length > 1
          ? ` Seen in ${formatCount(faulty.length)} of ${plural(results.length, 'recorded call')}.`
          : '';
      yield { at, message: `${faulty[0].message}${often}`, call: faulty[0].call };
    }
  };
}

const NEXT_STEP =
  /\b(try|retry|use|call|pass|provide|specify|supply|check|see|run|set|ask|wait|choose|add|remove|instead|first|must|should|needs?|expected|expects|requires?|required|allowed|valid|available|supported|one of|at (least|most)|did you mean|for example|such as|like|e\.g|please)\b/i;
const STACK_TRACE = /\n\s+at .+:\d+|Traceback \(most recent call last\)/;
/** The wording test knows only English, so other scripts are left alone, as are long explanations. */
const OTHER_LANGUAGE = /(?![a-z])\p{L}/iu;
const TERSE_CHARS = 200;

export const unhelpfulError = eachResult((result) => {
  if (!isError(result)) return undefined;
  const text = textOf(result).slice(0, 2000).trim();
  if (text === '') return 'It failed with no message.';
  if (STACK_TRACE.test(text)) return `It failed with a stack trace: ${quote(text)}.`;
  if (text.length > TERSE_CHARS || NEXT_STEP.test(text) || OTHER_LANGUAGE.test(text)) return undefined;
  return `It failed with only ${quote(text)}.`;
});

const SAMPLE_CHARS = 20_000;
const ENOUGH_IDS = 5;

/** A UUID, a hash, or a long run in which letters and digits keep alternating. */
function isOpaque(word: string): boolean {
  return /^[\da-f-]+$/i.test(word)
    ? !/^\d{4}-\d\d-/.test(word) && /\d/.test(word)
    : (word.match(/\d[a-z]/gi)?.length ?? 0) >= 3;
}

export const opaqueOutput = eachResult((result, _tool, { pricing: { model } }) => {
  if (isError(result)) return undefined;
  const text = textOf(result).slice(0, SAMPLE_CHARS);
  const ids = (text.match(/[\w-]{16,}/g) ?? []).filter((word) => word.length <= 128 && isOpaque(word));
  if (ids.length < ENOUGH_IDS || /[A-Za-z\d+/]{200}/.test(text)) return undefined;
  const share = Math.min(1, countText(ids.join(' '), model) / countText(text, model));
  if (share <= 0.5) return undefined;
  return `Ids such as ${quote(ids[0] ?? '', 40)} are ${Math.round(share * 100)}% of a result's tokens.`;
});

function lostText(text: string, { eachEnd, unit }: NonNullable<ResultOverLimit['kept']>): string {
  const bytes = Buffer.from(text);
  const lost =
    unit === 'bytes' ? bytes.subarray(eachEnd, -eachEnd).toString() : text.slice(eachEnd, -eachEnd);
  return ` Lost: from ${quote(lost, 40)} to ${quote(lost.slice(-40))}.`;
}

export const oversizedResult = eachResult((recorded, { tool }, { pricing: { host, hostVersion, model } }) => {
  const result = valueAt(recorded.response, 'result');
  const text = textOf(recorded);
  const size = {
    tokens: countResult(result, model),
    chars: text.length,
    bytes: Buffer.byteLength(text),
    isError: isError(recorded),
    hasImage: resultContent(result).imageTokens > 0,
  };
  const over = checkResultLimits(size, host, { tool, version: hostVersion });
  return (
    over &&
    `A result had ${plural(size.tokens, 'token')}. ${over.message}${over.kept ? lostText(text, over.kept) : ''}`
  );
});
