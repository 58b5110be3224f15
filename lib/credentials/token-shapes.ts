import { placeholderFor } from './placeholders';
import type { Conceal } from './recognise';

// Only shapes with a prefix of their own: anything looser would eat ids, hashes and encoded images.
const SHAPES: Record<string, RegExp> = {
  'github-token': /gh[pousr]_[A-Za-z\d]{30,255}|github_pat_\w{30,255}/,
  'gitlab-token': /glpat-[\w-]{20,255}/,
  'anthropic-key': /sk-ant-[\w-]{20,255}/,
  'openai-key': /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,255}|sk-[A-Za-z\d]{32,255}/,
  'stripe-key': /[sr]k_(?:live|test)_[A-Za-z\d]{16,255}/,
  'slack-token': /(?:xox[abeprs]|xapp)-[A-Za-z\d-]{10,255}/,
  'aws-access-key': /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d+/=])/,
  'google-api-key': /AIza[\w-]{35}(?![\w+/=-])|ya29\.[\w.-]{20,2048}/,
  'npm-token': /npm_[A-Za-z\d]{36}/,
  'pypi-token': /pypi-AgE[\w-]{50,1024}/,
  'hugging-face-token': /hf_[A-Za-z\d]{34,255}/,
  'notion-token': /ntn_[A-Za-z\d]{40,255}/,
  'linear-key': /lin_api_[A-Za-z\d]{32,255}/,
  'sentry-token': /sntry[su]_[\w+/=]{40,1024}/,
  jwt: /eyJ[\w-]{8,2048}\.eyJ[\w-]{8,16384}\.[\w-]{8,2048}/,
  'private-key':
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w\s+/=\\:,]|-(?!-)){16,16384}-----END [A-Z ]{0,20}PRIVATE KEY-----/,
};

const NAMES = Object.keys(SHAPES);
const ANY_SHAPE = new RegExp(
  Object.values(SHAPES)
    .map(({ source }) => `(${source})`)
    .join('|'),
  'g',
);
/** A word goes on to the left, unless that is the end of an escape such as `\n` or `%20`. */
const WITHIN_A_WORD = /(?<!\\|\\u[\da-f]{3}|%[\da-f])[a-z\d]$/i;

/** Conceals what looks like the token of a well-known service, though no connection was set up with it. */
export function concealTokenShapes(text: string, conceal: Conceal): string {
  return text.replace(ANY_SHAPE, (found: string, ...rest: unknown[]) => {
    const offset = rest[NAMES.length] as number;
    if (WITHIN_A_WORD.test(text.slice(Math.max(0, offset - 6), offset))) return found;
    return conceal(NAMES[rest.indexOf(found)] ?? 'token', found);
  });
}

export function maskTokenShapes(text: string): string {
  return concealTokenShapes(text, placeholderFor);
}
