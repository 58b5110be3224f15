import { type Conceal, concealInArguments, concealValue, isSecretName } from '../credentials/recognise';
import { concealTokenShapes } from '../credentials/token-shapes';
import type { KeyPath } from './files/outline';
import { type Launch, mapTemplates } from './launch';
import { expander, type Reference, renderTemplate, type Template } from './template';

export const HIDDEN = '••••••';

/** Switches, blanks to fill in, and references in a shell's syntax. */
const NOT_A_SECRET =
  /^(true|false|none|null|o?auth2?|\d{1,5}|<.*>|\$\w+|%\w+%|x{3,}|\.{3}|your[-_ ].*|change[-_]?me)$/i;

export interface LiteralSecret {
  /** The variable, flag or header that holds it. */
  name: string;
  value: string;
  key: KeyPath;
}

/** A name for the variable that takes the place of a secret. */
export function variableFor(server: string, { name, key }: Omit<LiteralSecret, 'value'>): string {
  const plain = (text: string): string =>
    text
      .replace(/[^A-Za-z\d]+/g, '_')
      .replace(/^_|_$/g, '')
      .toUpperCase();
  if (key[0] === 'env' && key[1] === name) return name;
  return `${plain(server).replace(/^(?=\d|$)/, 'MCP_')}_${/^authorization$/i.test(name) ? 'TOKEN' : plain(name)}`.replace(
    '__',
    '_',
  );
}

/**
 * The launch with a variable in place of each literal secret, and those secrets.
 * The variables' `source` is dots, so that `asWritten` gives text that is safe to show.
 */
export function withoutSecrets(server: string, launch: Launch): { launch: Launch; secrets: LiteralSecret[] } {
  const secrets: LiteralSecret[] = [];
  const valuesByVariable = new Map<string, string>();
  // References stand in the text as `${number}` while it is searched.
  const references: Reference[] = [];
  const mark = (reference: Reference): string => `\${${references.push(reference) - 1}}`;
  const unmark = expander(/\$\{(\d+)\}/g, ([source, index]) => references[Number(index)] ?? source);

  const concealAt =
    (keyOf: (value: string) => KeyPath): Conceal =>
    (name, value) => {
      if (value.includes('${') || NOT_A_SECRET.test(value)) return value;
      const secret = { name, value, key: keyOf(value) };
      secrets.push(secret);
      let variable = variableFor(server, secret);
      while ((valuesByVariable.get(variable) ?? value) !== value) variable += '_2';
      valuesByVariable.set(variable, value);
      return mark({ kind: 'variable', name: variable, source: HIDDEN, status: 'set', value });
    };

  const marked = (template: Template, holder: string): string =>
    renderTemplate(template, (reference) => {
      const { name, fallback = '', source } = reference;
      const found = secrets.length;
      const conceal = concealAt(() => template.key);
      if (fallback)
        concealTokenShapes(concealValue(isSecretName(name) ? name : holder, fallback, conceal), conceal);
      if (secrets.length === found) return mark(reference);
      return mark({ ...reference, fallback: undefined, source: source.replace(fallback, HIDDEN) });
    });

  const args = launch.transport === 'stdio' ? launch.args : [];
  const argTexts = args.map((arg) => marked(arg, ''));
  const keyOfArg = (value: string): KeyPath =>
    args[argTexts.findIndex((text) => text.includes(value))]?.key ?? ['args'];
  const concealedArgs = concealInArguments(argTexts, concealAt(keyOfArg));

  const concealed = mapTemplates(launch, (template, name = '') => {
    const conceal = concealAt(() => template.key);
    const text = concealedArgs[args.indexOf(template)] ?? concealValue(name, marked(template, name), conceal);
    return unmark(concealTokenShapes(text, conceal), template.key);
  });
  return { launch: concealed, secrets };
}
