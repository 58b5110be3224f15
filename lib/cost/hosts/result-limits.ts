import { formatCount } from '../../format';
import { asNumber, type JsonObject, valueAt } from '../../json/value';
import { HOST_PROFILES, hostLimits, type ProfileId } from './profiles';

export interface ResultSize {
  tokens: number;
  /** The length of the text that the model would get. Limits on it are skipped when it is unknown. */
  chars?: number;
  /** That text in UTF-8; `chars` stands in when it is unknown. */
  bytes?: number;
  isError?: boolean;
  hasImage?: boolean;
}

export interface ResultOverLimit {
  outcome: 'warned' | 'saved-to-file' | 'cut';
  message: string;
  /** For a cut in the middle: how much stays at each end. */
  kept?: { eachEnd: number; unit: 'characters' | 'bytes' };
}

function cutMiddle(label: string, kept: number, unit: 'characters' | 'bytes'): ResultOverLimit {
  return {
    outcome: 'cut',
    message: `${label} keeps only the first and last ${formatCount(kept / 2)} ${unit}.`,
    kept: { eachEnd: kept / 2, unit },
  };
}

/** What a host does to a tool's result, or undefined if it passes whole and unremarked. */
export function checkResultLimits(
  { tokens, chars = 0, bytes = chars, isError, hasImage }: ResultSize,
  host: ProfileId,
  { tool, version }: { tool?: JsonObject; version?: string } = {},
): ResultOverLimit | undefined {
  const { label } = HOST_PROFILES[host];
  const limits = hostLimits(host, version);
  const isOver = (size: number, limit: number | undefined): limit is number => size > (limit ?? Infinity);
  const saved = (limit: number, unit: string): ResultOverLimit => ({
    outcome: 'saved-to-file',
    message: `Over ${formatCount(limit)} ${unit}, ${label} saves the result to a file and gives the model its path.`,
  });

  if (isOver(bytes, limits.resultBytes)) return cutMiddle(label, limits.resultBytes, 'bytes');
  if (isError && limits.errorKeptChars && isOver(chars, limits.errorChars))
    return cutMiddle(label, limits.errorKeptChars, 'characters');

  const declared = asNumber(valueAt(tool, '_meta', 'anthropic/maxResultSizeChars'));
  if (declared && declared > 0 && limits.declaredResultChars && !hasImage) {
    const limit = Math.min(declared, limits.declaredResultChars);
    if (chars > limit) return saved(limit, 'characters');
  } else if (isOver(tokens, limits.resultTokens)) {
    if (!hasImage) return saved(limits.resultTokens, 'tokens');
    return {
      outcome: 'cut',
      message: `${label} cuts the result at ${formatCount(limits.resultTokens)} tokens.`,
    };
  } else if (!hasImage && isOver(chars, limits.resultChars)) return saved(limits.resultChars, 'characters');

  if (!isOver(tokens, limits.resultWarningTokens)) return undefined;
  return {
    outcome: 'warned',
    message: `${label} warns about a result over ${formatCount(limits.resultWarningTokens)} tokens.`,
  };
}
